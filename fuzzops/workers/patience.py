"""How long a worker may be silent before its call counts as hung."""

import re

from fuzzops.case import Case
from fuzzops.probes import HUGE
from fuzzops.workers.station import Station

HANG_SECONDS = 2.0
"""For one stage of a small case."""
_SECONDS_PER_ELEMENT = 2e-5
# A GPU loads its kernels and libraries when they are first called.
_FIRST_DEVICE_CALL_SECONDS = 30.0
_HUGE_SECONDS = 1800.0
_DOUBT_SECONDS = 10.0
_SLOWEST_FACTOR = 3
_CALLS_PER_BUILD = 10
COMPILE_SECONDS = 300.0
_COMPILING = re.compile(
    r"subprocess\.py|<frozen importlib|cpp_extension|/triton/(compiler|backends)/|/numba/core/compiler"
    r"|/_dynamo/convert_frame|/_inductor/(compile_fx|codecache)|/cupy/cuda/compiler"
)


def is_compiling(stack: str) -> bool:
    return bool(_COMPILING.search(stack))


class Patience:
    """A user's kernel or a vendor's device may compile at any call, and again in every new worker.

    So their first long silence gets the benefit of the doubt, and their slowest answer sets the pace.
    """

    def __init__(self, station: Station) -> None:
        self._on_device = station.target.device != "cpu"
        self.may_compile = bool(station.kernel) or station.target.device_kind not in ("cpu", "cuda")
        self._building = station.adapter.mode.seconds if station.adapter.mode else 0.0
        self._called: set[str] = set()
        self._slowest = 0.0
        self._has_hung = False

    def restart(self) -> None:
        self._called.clear()

    def seconds(self, call: str, elements: int, factor: float, calls: int = 1) -> float:
        seconds = factor * (HANG_SECONDS + elements * _SECONDS_PER_ELEMENT)
        seconds += self._building * (1 + calls / _CALLS_PER_BUILD)
        if self._on_device and call not in self._called:
            self._called.add(call)
            seconds += _FIRST_DEVICE_CALL_SECONDS
        if not self.may_compile:
            return seconds
        return max(seconds + _SLOWEST_FACTOR * self._slowest, 0 if self._has_hung else _DOUBT_SECONDS)

    def of_case(self, case: Case, factor: float) -> float:
        extra = _HUGE_SECONDS if case.probe == HUGE else 0
        return self.seconds(case.op, case.elements, factor, len(case.calls)) + extra

    def answered(self, seconds: float) -> None:
        self._slowest = max(self._slowest, seconds)

    def hung(self) -> None:
        self._has_hung = True
