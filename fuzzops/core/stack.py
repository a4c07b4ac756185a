"""Where a call failed: as a worker saw it, and as it is stored and shown."""

from typing import NamedTuple

MOST_FRAMES = 40
"""Of each language. A framework's dispatcher takes some 20 frames, and what lies beyond it tells little."""


class Address(NamedTuple):
    library: str
    """Its path. Empty for code that was compiled into memory."""
    offset: int
    """In the file."""


class PythonFrame(NamedTuple):
    path: str
    line: int
    function: str


class RawStack(NamedTuple):
    """What is cheap to record of a fault, innermost first. It holds only on the machine where it was made."""

    framework: str
    python: tuple[PythonFrame, ...]
    native: tuple[Address, ...] = ()


class Stack(NamedTuple):
    """Innermost first, without the paths of a machine or fuzzops' own frames."""

    native: tuple[str, ...]
    python: tuple[str, ...]
    frame: str
    """The first frame that tells one bug from another, in a form that is the same for every dtype and run.

    Empty if there is none, as when a death only shows that the heap was damaged earlier.
    """
