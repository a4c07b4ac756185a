"""The frames of a framework that many kernels share, and that therefore do not name a bug."""

from collections.abc import Sequence
from typing import NamedTuple


class GenericFrames(NamedTuple):
    """Regular expressions, which are matched from the start of a name."""

    functions: Sequence[str] = ()
    """Dispatchers, loops and checking helpers: qualified C++ names, without template arguments."""
    allocators: Sequence[str] = ()
    """The functions in which a death shows only that memory was damaged earlier."""
    libraries: Sequence[str] = ()
    """The base names of those in which no function tells."""
    sources: Sequence[str] = ()
    """Python files from their package on, and C++ files as an error's message names them."""
    builds: Sequence[str] = ()
    """The parts of a name that stand for an instruction set, which are left out wherever they are."""
    location: str = r"(?!)"
    """Where an error's message says that it was raised, with the groups `file` and `line`."""
