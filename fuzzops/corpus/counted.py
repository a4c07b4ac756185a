"""`counted.jsonl`, beside a `case.json`: further findings of that entry's bug, of which no case is kept.

A line is only ever added, so runs that share a corpus need no lock. A symbolic link is never followed, since
a corpus may come from anyone, and a report is often published.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from fuzzops.core import documents
from fuzzops.core.finding import SEVERITIES, Counted

FILE = "counted.jsonl"


def read(folder: Path) -> tuple[Counted, ...]:
    """A damaged line is passed over: the next run that meets its finding counts it again."""
    path = os.path.join(folder, FILE)
    if not os.path.isfile(path) or os.path.islink(path):
        return ()
    found: dict[str, Counted] = {}
    for line in documents.text(Path(path).read_bytes(), "replace").split("\n"):
        with suppress(msgspec.DecodeError):
            if (counted := msgspec.json.decode(line, type=Counted)).severity in SEVERITIES:
                found.setdefault(counted.id, counted)
    return tuple(found.values())


def append(folder: Path, members: Iterable[Counted]) -> None:
    lines = b"".join(msgspec.json.encode(member) + b"\n" for member in members)
    if not lines:
        return
    descriptor = os.open(folder / FILE, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    with open(descriptor, "ab") as file:
        # An editor, or a run that was killed, may have left the last line open.
        is_open = (size := file.tell()) and os.pread(descriptor, 1, size - 1) != b"\n"
        file.write(b"\n" + lines if is_open else lines)
