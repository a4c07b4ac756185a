"""Stops a reference that does not come back, so that it costs only its own case.

A timer looks at the job's stack twice a second, which costs the cases nothing.
"""

import signal
from collections import Counter
from types import FrameType

from fuzzops.core.case import Case
from fuzzops.execute.batches import Warn
from fuzzops.reference.expectation import REFERENCE_ENTRIES, SlowReference

_TICK = 0.5
# The catalogue's slowest references take a tenth of this on a small case, and 1e-5 s for each element.
_SECONDS, _SECONDS_PER_ELEMENT = 5.0, 2e-4


class Watchdog:
    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._frame: FrameType | None = None
        self._seconds = 0.0
        self._stops = Counter[str]()

    def start(self) -> None:
        """In the main thread."""
        signal.signal(signal.SIGALRM, self._look)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)

    def _look(self, _: int, frame: FrameType | None) -> None:
        outermost = None
        while frame:
            outermost = frame if frame.f_code in REFERENCE_ENTRIES else outermost
            frame = frame.f_back
        self._seconds = self._seconds + _TICK if outermost and outermost is self._frame else 0.0
        self._frame = outermost
        if not (outermost and self._seconds >= _SECONDS):
            return
        case: Case = outermost.f_locals["self"].case
        # A reference that is always slow gets its time in the end.
        limit = (_SECONDS + case.elements * _SECONDS_PER_ELEMENT) * 2 ** self._stops[case.op]
        if self._seconds >= limit:
            self._stops[case.op] += 1
            self._seconds = 0.0
            self._warn(
                f"reference of {case.op}",
                f"the reference of {case.op} was stopped after {limit:.0f} s, and that case is inconclusive.",
            )
            raise SlowReference
