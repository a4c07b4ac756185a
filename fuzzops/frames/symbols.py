"""The function at an offset of a 64-bit ELF file. The tables are mapped, and searched with NumPy.

A framework has up to a million symbols, and a parser that makes an object of each would take minutes.
"""

import mmap
import struct
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzops.core.stack import Address

_MAGIC = b"\x7fELF\x02\x01"
_HEADER = struct.Struct("<40xQ12xH")
"""Where the sections are listed, and their number."""
_SECTION = np.dtype(
    {
        "names": ["type", "address", "offset", "size", "link"],
        "formats": ["<u4", "<u8", "<u8", "<u8", "<u4"],
        "offsets": [4, 16, 24, 32, 40],
        "itemsize": 64,
    }
)
_SYMBOL = np.dtype("<u4, u1, u1, <u2, <u8, <u8")
_SYMBOL.names = ("name", "info", "other", "section", "address", "size")
_PROGBITS, _SYMTAB, _DYNSYM = 1, 2, 11
_TYPE_BITS, _FUNCTION = 0xF, 2
_KEPT_LIBRARIES = 32
"""More than the stacks of one run pass through. Each holds a descriptor."""


class _Library:
    def __init__(self, path: str) -> None:
        with Path(path).open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if self._bytes[: len(_MAGIC)] != _MAGIC:
            raise ValueError(f"{path} is no 64-bit ELF file")
        start, count = _HEADER.unpack_from(self._bytes)
        self._sections = np.frombuffer(self._bytes, _SECTION, count, start)
        # Only the first has static and hidden functions, and a stripped library has only the second.
        tables = {int(section["type"]): section for section in self._sections}
        table = tables[_SYMTAB if _SYMTAB in tables else _DYNSYM]
        symbols = np.frombuffer(
            self._bytes, _SYMBOL, int(table["size"]) // _SYMBOL.itemsize, int(table["offset"])
        )
        is_function = symbols["info"] & _TYPE_BITS == _FUNCTION
        self._starts: NDArray[Any] = symbols["address"][is_function]
        self._ends = self._starts + symbols["size"][is_function]
        self._names = symbols["name"][is_function]
        self._strings = int(self._sections[table["link"]]["offset"])

    def _name(self, place: int) -> str:
        start = self._strings + int(self._names[place])
        return self._bytes[start : self._bytes.find(b"\0", start)].decode(errors="replace").partition("@")[0]

    def symbol(self, offset: int) -> str:
        for kind, address, start, size, _ in self._sections.tolist():
            if kind == _PROGBITS and start <= offset < start + size:
                loaded = np.uint64(address + offset - start)
                names = map(
                    self._name, np.flatnonzero((self._starts <= loaded) & (loaded < self._ends)).tolist()
                )
                # Of aliases, such as free and __libc_free, the shortest is the public one.
                return min(names, key=lambda name: (len(name), name), default="")
        return ""


@lru_cache(maxsize=_KEPT_LIBRARIES)
def _library(path: str) -> _Library | None:
    try:
        return _Library(path)
    except (OSError, ValueError, LookupError, struct.error):
        return None


@cache
def symbol_at(address: Address) -> str:
    """Mangled. Empty if the function has no symbol, or its library cannot be read any more."""
    library = _library(address.library)
    return library.symbol(address.offset) if library else ""
