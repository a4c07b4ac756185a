"""How long a worker may be silent before its call counts as hung."""

import math
import re
import statistics
from collections import deque

from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.execute.live_target import LiveTarget

HANG_SECONDS = 2.0
"""For one stage of a small case."""
_SECONDS_PER_ELEMENT = 2e-5
# A GPU loads or compiles kernels as they are first needed, which may be for any new dtype or shape.
_DEVICE_SECONDS = 30.0
_HUGE_SECONDS = 1800.0
_DOUBT_SECONDS = 10.0
_SLOWEST_FACTOR = 3
_SECONDS_PER_CALL = 0.005
# Enough for a median that a compilation or a busy moment does not move.
_TIMINGS = 32
_CALLS_PER_BUILD = 10
COMPILE_SECONDS = 300.0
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

    So their first long silence gets the benefit of the doubt, and their slowest answer sets the pace.
    They may also be slow throughout, as in an interpreter, so their small cases foretell the large ones.
    """

    def __init__(self, live_target: LiveTarget) -> None:
        self._on_device = live_target.target.device != "cpu"
        self.may_compile = bool(live_target.kernel) or live_target.target.device_kind not in ("cpu", "cuda")
        self._building = live_target.adapter.mode.seconds if live_target.adapter.mode else 0.0
        self._slowest = 0.0
        self._hung: set[str] = set()
        self._timings: deque[tuple[Case, float]] = deque(maxlen=_TIMINGS)

    def _foretold(self, case: Case) -> float:
        guesses = [seconds * _growth(old, case) for old, seconds in self._timings if old.op == case.op]
        return min(statistics.median(guesses), COMPILE_SECONDS) if guesses else 0.0

    def of_case(self, case: Case, factor: float, calls: int = 1) -> float:
        """For one stage of the case, or for a script that makes so many `calls` like it."""
        seconds = factor * (HANG_SECONDS + case.elements * _SECONDS_PER_ELEMENT)
        seconds += (calls - 1) * (_SECONDS_PER_CALL + self._building)
        seconds += self._building * (1 + len(case.calls) / _CALLS_PER_BUILD)
        if self._on_device:
            seconds += _DEVICE_SECONDS
        if case.probe == HUGE:
            seconds += _HUGE_SECONDS
        if self.may_compile:
            seconds += _SLOWEST_FACTOR * max(self._slowest, calls * self._foretold(case))
        return seconds

    def doubt(self, case: Case, usual: float, is_at_work: bool) -> float:
        """For how long an op that has never hung may be silent, where `usual` is for the others."""
        if case.op in self._hung:
            return 0.0
        return max(
            _DOUBT_SECONDS if self.may_compile else 0.0, _SLOWEST_FACTOR * usual if is_at_work else 0.0
        )

    def answered(self, silence: float) -> None:
        self._slowest = max(self._slowest, silence)

    def returned(self, case: Case, outcome: Outcome) -> None:
        if self.may_compile and not outcome.fault and case.probe != DETERMINISM and case.elements:
            self._timings.append((case, outcome.seconds))

    def hung(self, case: Case) -> None:
        self._hung.add(case.op)
