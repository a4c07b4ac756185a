"""The function with which a reproducer puts an array against a guard page."""

from collections.abc import Iterator

from fuzzops.core import guards
from fuzzops.runners.guard_pages import GUARD_BYTES

NAMES = {guards.PAGE_AFTER: "ending_at_guard", guards.PAGE_BEFORE: "starting_at_guard"}
_OFFSETS = {guards.PAGE_AFTER: "guard + room - array.nbytes", guards.PAGE_BEFORE: "guard"}
_DEFINITION = """\
def {name}(array):
    guard, room = {size}, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, {offset})
    placed[...] = array
    return placed
"""


def definitions(script: str) -> Iterator[str]:
    """Those that `script` calls."""
    for side, name in NAMES.items():
        if f"{name}(" in script:
            yield _DEFINITION.format(name=name, size=GUARD_BYTES, offset=_OFFSETS[side])
