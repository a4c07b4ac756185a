"""`counted.jsonl`, beside a `case.json`: further findings of that entry's bug, of which no case is kept.

A line is only ever added, so runs that share a corpus need no lock.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from fuzzops.core import documents
from fuzzops.core.finding import Counted

FILE = "counted.jsonl"


def read(folder: Path) -> tuple[Counted, ...]:
    """A damaged line is passed over: the next run that meets its finding counts it again."""
    found: dict[str, Counted] = {}
    path = folder / FILE
    for line in documents.text(path.read_bytes(), "replace").splitlines() if path.is_file() else ():
        with suppress(msgspec.DecodeError):
            counted = msgspec.json.decode(line, type=Counted)
            found.setdefault(counted.id, counted)
    return tuple(found.values())


def append(folder: Path, members: Iterable[Counted]) -> None:
    with (folder / FILE).open("ab") as file:
        file.write(b"".join(msgspec.json.encode(member) + b"\n" for member in members))
