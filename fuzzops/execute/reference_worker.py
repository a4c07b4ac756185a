"""A kernel's torch reference, as a function on balls. A worker traces it, and the trace is followed here."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fuzzops.core import dtypes
from fuzzops.core.op import Answers, Invalid, TooLarge, Undefined
from fuzzops.core.outcome import Fault
from fuzzops.core.tensor import Tensor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Worker
from fuzzops.reference.aten.interpreter import Results, interpreted
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import Trace
from fuzzops.worker.reference import EVALUATE, TRACE

_SECONDS = 60.0
"""A plain reference takes milliseconds, and seconds at the largest size."""
# A case is traced as it is drawn, and judged with its batch. A trace holds constants and indices.
_KEPT_TRACES, _KEPT_ELEMENTS = 1024, 2**22
_PLACE = re.compile(r" \([^()]*line \d+\)$")
_TOO_LARGE = ("TooLong", "MemoryError", "OutOfMemoryError")


class Raised(Invalid):
    """The reference has raised, or its worker has died."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(f"the reference raises {text}")
        self.name = name


def _key(args: Mapping[str, Any]) -> bytes:
    digest = hashlib.blake2b()
    for name, value in sorted(args.items()):
        is_tensor = isinstance(value, Tensor)
        digest.update(
            repr((name, (value.dtype, value.shape, value.requires_grad) if is_tensor else value)).encode()
        )
        digest.update(value.values.tobytes() if is_tensor else b"")
    return digest.digest()


def _elements(trace: Trace) -> int:
    held = (part for step in trace.steps for part in (*step.recorded, step.origins) if part is not None)
    return len(trace.steps) + sum(tensor.size for tensor in (*held, *trace.constants.values()))


class TorchReference:
    def __init__(self, live_target: LiveTarget) -> None:
        """The reference runs on the CPU, wherever the kernel does."""
        on_cpu = replace(live_target, target=replace(live_target.target, device="cpu", mode="eager"), gpus=())
        self._worker = Worker(on_cpu, lambda: False, fork=not live_target.has_started_cuda)
        self._traces: dict[bytes, Trace] = {}
        self._kept = 0

    def _answer(self, *message: Any) -> Any:
        if not self._worker.is_running:
            self._worker.start("reference")
        try:
            answer = self._worker.request(message, _SECONDS)
        except BaseException:
            # Its unread answer would be taken for the next.
            self.close()
            raise
        if isinstance(answer, Fault):
            self.close()
            raise Raised(
                answer.kind,
                f"nothing, but {'hangs' if answer.kind == 'hang' else f'dies with {answer.text}'}",
            )
        value, text = answer
        if text and (value in _TOO_LARGE or "can't allocate memory" in text):
            raise TooLarge("the reference makes too many calls or elements")
        if text:
            raise Raised(value, text)
        return value

    def trace(self, args: Mapping[str, Any]) -> Trace:
        """Raises `Raised` and `TooLarge`."""
        if (key := _key(args)) not in self._traces:
            if len(self._traces) >= _KEPT_TRACES or self._kept > _KEPT_ELEMENTS:
                self._traces, self._kept = {}, 0
            self._traces[key] = self._answer(TRACE, dict(args))
            self._kept += _elements(self._traces[key])
        return self._traces[key]

    def rejection(self, args: Mapping[str, Any]) -> str:
        """Without the message, which has the case's own numbers."""
        try:
            self.trace(args)
        except Raised as error:
            return f"the reference raises {error.name}{''.join(_PLACE.findall(str(error)))}"
        except TooLarge as error:
            return str(error)
        return ""

    def _evaluate(
        self, operator: str, args: dict[str, Any], upstream: tuple[int, Tensor] | None
    ) -> list[Tensor]:
        try:
            results: list[Tensor] = self._answer(EVALUATE, operator, args, upstream)
        except Invalid as error:
            raise Undefined(f"{operator} has no rule, and cannot be measured") from error
        return results

    def __call__(self, *, answers: Answers = None, **args: Any) -> Results:
        balls = {name: value for name, value in args.items() if isinstance(value, Ball)}
        tensors = {
            name: Tensor(x.dtype, dtypes.convert(x.value, x.dtype), requires_grad=x.tracked)
            for name, x in balls.items()
        }
        return interpreted(self.trace(args | tensors), balls, self._evaluate, answers)

    def close(self) -> None:
        self._worker.stop()
