"""Which case of a batch a worker is at, in a shared file that outlasts its death."""

import mmap
import struct
from pathlib import Path
from typing import get_args

from fuzzops.core.outcome import Stage

_RECORD = struct.Struct("<IB")
_STAGES: tuple[Stage, ...] = get_args(Stage)


class Progress:
    def __init__(self, path: Path) -> None:
        with path.open("w+b", buffering=0) as file:
            file.write(bytes(_RECORD.size))
            self._memory = mmap.mmap(file.fileno(), _RECORD.size)

    def note(self, place: int, stage: Stage) -> None:
        _RECORD.pack_into(self._memory, 0, place, _STAGES.index(stage))


def read(path: Path) -> tuple[int, Stage]:
    """A call that strays may have overwritten it, so the place may be any number."""
    place, stage = _RECORD.unpack(path.read_bytes())
    return place, _STAGES[stage % len(_STAGES)]
