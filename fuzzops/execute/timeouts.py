"""How long a worker may be silent before its call counts as hung."""

import math
import re
import statistics
from collections import deque

from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import DETERMINISM, HUGE, LONG
from fuzzops.execute.live_target import LiveTarget

HANG_SECONDS = 2.0
"""For one stage of a small case, which takes milliseconds at most."""
_SECONDS_PER_ELEMENT = 2e-5
"""Generous, since the work of a product or a convolution grows faster than its inputs."""
_DEVICE_SECONDS = 30.0
"""A GPU loads or compiles kernels as they are first needed, which may be for any new dtype or shape."""
_INTERPRETER_SECONDS = 20.0
"""Triton's interpreter runs one program after the other, and a small case may have thousands."""
_HUGE_SECONDS = 1800.0
"""Such a case fills billions of elements in the worker, and its own size does not show that."""
_LONG_SECONDS = 120.0
"""The same for tens of millions of elements."""
_FIRST_SILENCE_SECONDS = 10.0
"""A compiler that runs within a library shows no frame by which `is_compiling` would know it."""
_SLOWEST_FACTOR = 3
"""How many times longer than expected a call may take on a busy machine."""
_SECONDS_PER_CALL = 0.005
"""For each further call of a script."""
_TIMINGS = 32
"""Enough for a median that a compilation or a busy moment does not move."""
_CALLS_PER_BUILD = 10
"""A program of so many calls may take twice as long to compile as its mode states."""
COMPILE_SECONDS = 300.0
"""The most that a call may spend in a compiler. Building a C++ or CUDA extension takes minutes."""
_COMPILING = re.compile(
    r"subprocess\.py|<frozen importlib|cpp_extension|/triton/(compiler|backends)/|/numba/core/compiler"
    r"|/_dynamo/convert_frame|/_inductor/(compile_fx|codecache)|/cupy/cuda/compiler"
)


def is_compiling(stack: str) -> bool:
    return bool(_COMPILING.search(stack))


def _growth(old: Case, new: Case) -> float:
    """At most how many times as long `new` takes, if the work is linear in each axis."""
    ratios = [1.0]
    for name, tensor in new.tensors.items():
        before = old.tensors[name].shape if name in old.tensors else ()
        if len(before) == tensor.ndim:
            ratios.append(math.prod(max(b / max(a, 1), 1) for a, b in zip(before, tensor.shape, strict=True)))
        else:
            ratios.append(tensor.size / max(math.prod(before), 1))
    return max(ratios)


class Timeouts:
    """A user's kernel or a vendor's device may compile at any call, and again in every new worker.

    So an op's first long silence gets more time, and the timeout grows with their slowest answer.
    They may also be slow throughout, as in an interpreter, so their small cases predict the large ones.
    """

    def __init__(self, live_target: LiveTarget) -> None:
        self._on_device = live_target.target.device != "cpu"
        self.may_compile = bool(live_target.kernel) or live_target.target.device_kind not in ("cpu", "cuda")
        self._live_target = live_target
        self._slowest = 0.0
        self._hung: set[str] = set()
        self._timings: deque[tuple[Case, float]] = deque(maxlen=_TIMINGS)

    @property
    def _build_seconds(self) -> float:
        mode = self._live_target.adapter.mode
        return mode.seconds if mode else 0.0

    def _predicted(self, case: Case) -> float:
        guesses = [seconds * _growth(old, case) for old, seconds in self._timings if old.op == case.op]
        return min(statistics.median(guesses), COMPILE_SECONDS) if guesses else 0.0

    def of_case(self, case: Case, timeout_scale: float, calls: int = 1) -> float:
        """For one stage of the case, or for a script that makes so many `calls` like it."""
        seconds = timeout_scale * (HANG_SECONDS + case.elements * _SECONDS_PER_ELEMENT)
        seconds += (calls - 1) * (_SECONDS_PER_CALL + self._build_seconds)
        seconds += self._build_seconds * (1 + len(case.calls) / _CALLS_PER_BUILD)
        if self._live_target.limits.is_interpreted:
            seconds += timeout_scale * _INTERPRETER_SECONDS
        if self._on_device:
            seconds += _DEVICE_SECONDS
        if case.probe == HUGE:
            seconds += _HUGE_SECONDS
        if case.probe == LONG:
            seconds += _LONG_SECONDS
        if self.may_compile:
            seconds += _SLOWEST_FACTOR * max(self._slowest, calls * self._predicted(case))
        return seconds

    def extended(self, case: Case, usual: float, is_computing: bool) -> float:
        """For how long an op that has never hung may be silent, where `usual` is for the others."""
        if case.op in self._hung:
            return 0.0
        return max(
            _FIRST_SILENCE_SECONDS if self.may_compile else 0.0,
            _SLOWEST_FACTOR * usual if is_computing else 0.0,
        )

    def answered(self, silence: float) -> None:
        self._slowest = max(self._slowest, silence)

    def returned(self, case: Case, outcome: Outcome) -> None:
        if self.may_compile and not outcome.fault and case.probe != DETERMINISM and case.elements:
            self._timings.append((case, outcome.seconds))

    def hung(self, case: Case) -> None:
        self._hung.add(case.op)
