"""Arrays that lie against memory which can be neither read nor written, so that a stray access faults."""

import ctypes
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Wider than most rows, so that a whole stride too far still lands in it. It costs only address space.
GUARD_BYTES = 1 << 20


def guarded_mapping(size: int) -> mmap.mmap:
    """Room for `size` bytes, in whole pages, between two guards."""
    room = (size // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    mapping = mmap.mmap(-1, room + 2 * GUARD_BYTES, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    start = ctypes.addressof(ctypes.c_char.from_buffer(mapping))
    for guard in (start, start + GUARD_BYTES + room):
        if ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(GUARD_BYTES), 0):
            raise MemoryError("mprotect failed")
    return mapping


def copied_into(mapping: mmap.mmap, array: NDArray[Any], at_end: bool) -> NDArray[Any]:
    offset = len(mapping) - GUARD_BYTES - array.nbytes if at_end else GUARD_BYTES
    copy: NDArray[Any] = np.ndarray(array.shape, array.dtype, mapping, offset)
    copy[...] = array
    return copy
