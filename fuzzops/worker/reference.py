"""A worker that runs a kernel's torch reference, and never the kernel. A job asks it for traces."""

import os
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from fuzzops.core.tensor import Tensor
from fuzzops.core.user_files import explained
from fuzzops.kernels.binding import Binding
from fuzzops.worker.channel import Channel
from fuzzops.worker.framework import Framework

TRACE, EVALUATE = "trace", "evaluate"
_RUNNER = "fuzzops.runners.torch_trace"


def _held(framework: Framework, value: Any, tracked: list[Any]) -> Any:
    if type(value) is tuple:
        return [_held(framework, part, tracked) for part in value]
    if not isinstance(value, Tensor):
        return value
    held = framework.upload(replace(value, strides=None, offset=0, lazy=""))
    if value.requires_grad:
        tracked.append(held.requires_grad_())
    return held


def _trace(framework: Framework, binding: Binding, args: dict[str, Any]) -> Any:
    tensors = {name: _held(framework, value, []) for name, value in args.items() if isinstance(value, Tensor)}
    # A reference may write to its operand, which autograd forbids for a leaf.
    tensors = {name: tensor.clone() if tensor.requires_grad else tensor for name, tensor in tensors.items()}
    call = framework.bound(binding.reference_call, **(args | tensors))
    return import_module(_RUNNER).traced(call, tensors, binding.limits.writes, framework.download)


def _evaluate(
    framework: Framework, path: str, args: dict[str, Any], upstream: tuple[int, Tensor] | None
) -> Any:
    tracked: list[Any] = []
    held = {name: _held(framework, value, tracked) for name, value in args.items()}
    given = upstream and (upstream[0], framework.upload(upstream[1]))
    return list(map(framework.download, import_module(_RUNNER).evaluated(path, held, tracked, given)))


def serve(framework: Framework, binding: Binding, channel: Channel) -> None:
    """An answer is the result and None, or the name of an exception and its text with the user's line."""
    tasks: dict[str, Any] = {
        TRACE: partial(_trace, framework, binding),
        EVALUATE: partial(_evaluate, framework),
    }
    while True:
        try:
            task, *given = channel.receive()
        except EOFError:
            os._exit(0)
        try:
            channel.send((tasks[task](*given), None))
        except Exception as error:
            channel.send((type(error).__name__, explained(error, binding.source.file, anywhere=True)))
