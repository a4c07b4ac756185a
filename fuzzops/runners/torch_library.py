"""Checks how the `torch.library` ops that a kernel calls are registered."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only


class LibraryCalls(TorchDispatchMode):
    """Keeps the first call of each op that is not torch's own, with copies of its arguments."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: dict[Any, Any] = {}

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        def copied(tensor: Any) -> Any:
            return (
                tensor.detach().clone().requires_grad_(tensor.requires_grad and not func._schema.is_mutable)
            )

        if func.namespace not in ("aten", "prim", "prims", "profiler"):
            self.calls.setdefault(func, tree_map_only(torch.Tensor, copied, (args, kwargs or {})))
        return func(*args, **(kwargs or {}))


def opchecked(call: Callable[[], Any]) -> Any:
    """Its test of compiled results has a fixed tolerance, so `compiled` takes the place of that."""
    with LibraryCalls() as seen:
        result = call()
    for op, (args, kwargs) in seen.calls.items():
        tests = ["test_schema", "test_autograd_registration"]
        tests += ["test_faketensor"] if torch._library.utils.has_fake_kernel(op) else []
        torch.library.opcheck(op, args, kwargs, test_utils=tests)
    return result


def compiled(call: Callable[[], Any]) -> Any:
    """Through tracing, functionalisation and the joint backward, which is where a registration matters."""
    torch.compiler.reset()
    try:
        return torch.compile(call, backend="aot_eager")()
    except torch._dynamo.exc.TorchDynamoException as error:
        # An op without a fake kernel does not claim that it can be compiled.
        if "no fake impl registered" not in str(error):
            raise
    return call()
