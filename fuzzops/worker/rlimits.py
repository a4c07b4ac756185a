"""Limits that a process of the run puts on itself."""

import contextlib
import ctypes
import resource
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from fuzzops.worker import hardware

MEMORY_CAP = 4 << 30
"""Bytes that a worker may allocate beyond what its framework took to start."""

_ROOMY_SHARE = 0.6
"""Of the free memory. The rest is for the other jobs and their workers."""
_PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def die_quickly() -> None:
    """Stack traces and core dumps take seconds, and shrinking a crash takes dozens of deaths."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in (
        signal.SIGSEGV,
        signal.SIGABRT,
        signal.SIGFPE,
        signal.SIGBUS,
        signal.SIGILL,
        signal.SIGINT,
    ):
        signal.signal(number, signal.SIG_DFL)


def _allow(more: int) -> None:
    # Without /proc, or under a lower hard limit, the worker stays as it is.
    with contextlib.suppress(OSError, ValueError):
        pages = int(Path("/proc/self/statm").read_text().split()[5])
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (pages * resource.getpagesize() + more, hard))


def cap_memory() -> None:
    """Cap writable memory. A cap on the address space would stop CUDA, which reserves terabytes."""
    _allow(MEMORY_CAP)


def room() -> int:
    """The bytes that one very large case may take."""
    return int(hardware.free_memory() * _ROOMY_SHARE)


@contextlib.contextmanager
def roomy() -> Iterator[None]:
    before = resource.getrlimit(resource.RLIMIT_DATA)
    _allow(max(room(), MEMORY_CAP))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
