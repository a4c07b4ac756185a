"""Gives a job's unused memory back to the system, so that one large case does not set its size for good."""

import ctypes
import gc
import time

# It takes some 50 ms, and the next batches fault a few pages in again.
_SECONDS_BETWEEN_TRIMS = 20.0


class HeapTrimmer:
    def __init__(self) -> None:
        # Only glibc has it. Its `free` gives back nothing that lies below a block which is in use.
        self._malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
        self._last = time.monotonic()

    def trim_if_due(self) -> None:
        if time.monotonic() < self._last + _SECONDS_BETWEEN_TRIMS:
            return
        # Python counts objects, so it is in no hurry over a few old cycles that hold large arrays.
        gc.collect()
        if self._malloc_trim:
            self._malloc_trim(0)
        self._last = time.monotonic()
