"""Keeps mappings with guard pages for the next case, since making one takes four system calls."""

import mmap
import weakref
from collections import defaultdict

from fuzzops.core.dtypes import Array
from fuzzops.runners.guard_pages import GUARD_BYTES, copied_into, guarded_mapping

# Nearly all tensors are smaller. Filling a larger one takes longer than mapping it.
_MOST_PAGES = 16
_ZEROS = bytes(mmap.PAGESIZE)


class GuardPool:
    """A mapping is used again only once nothing refers to its array, so a kernel may keep a tensor."""

    def __init__(self) -> None:
        self._free = defaultdict[int, list[mmap.mmap]](list)
        self._lent: dict[int, tuple[object, list[mmap.mmap], mmap.mmap]] = {}
        """With a weak reference to the array in each. `weakref.finalize` takes five times as long."""

    def guarded(self, array: Array, at_end: bool) -> Array:
        pages = array.nbytes // mmap.PAGESIZE + 1
        if pages > _MOST_PAGES:
            return copied_into(guarded_mapping(array.nbytes), array, at_end)
        free = self._free[pages]
        mapping = free.pop() if free else guarded_mapping(array.nbytes)
        # The rest of the array's page is as in a new mapping, or the reproducer would read other values.
        start = GUARD_BYTES if at_end else len(mapping) - GUARD_BYTES - mmap.PAGESIZE
        mapping[start : start + mmap.PAGESIZE] = _ZEROS
        copy = copied_into(mapping, array, at_end)
        watcher = weakref.ref(copy, self._release)
        self._lent[id(watcher)] = watcher, free, mapping
        return copy

    def _release(self, watcher: object) -> None:
        _, free, mapping = self._lent.pop(id(watcher))
        free.append(mapping)
