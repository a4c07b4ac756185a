"""Reads files of either format into a workload."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from fuzzops.core import documents
from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target
from fuzzops.workloads import apis, call_lines, config_calls, configs
from fuzzops.workloads.api_call import Malformed
from fuzzops.workloads.plan import Plan, Unmapped

BATCH = 16
MOST_BYTES, LONGEST_LINE = 256 << 20, 256 << 10
_SUFFIXES = (".json", ".txt")
_OPENS_JSON = re.compile(r"(?:\s|(?:#|//)[^\n]*+)*+[\[{]")


class Place(NamedTuple):
    file: str
    line: int
    config: int | None = None
    """In a file of configs, the `config_id` or else the config's number."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Entry(NamedTuple):
    place: Place
    api: str
    plan: Plan
    repeat: int | None = None
    atol: float | None = None


class Skipped(NamedTuple):
    place: Place
    reason: str
    is_malformed: bool = False


@dataclass(frozen=True)
class Ban:
    """The project's word that some entries are not to be run."""

    entries: tuple[str, ...]
    """Globs of a function, an op, a file, `FILE:LINE` or `FILE#CONFIG`. A file may be without its folders."""
    reason: str
    targets: tuple[Target, ...] = ()
    """Empty for all."""

    def names(self, entry: Entry) -> bool:
        file, line, config = entry.place
        places = [f"/{os.path.abspath(file)}{end}" for end in ("", f":{line}", f"#{config}")]
        return any(
            fnmatchcase(entry.api, glob)
            or fnmatchcase(entry.plan.op, glob)
            or any(fnmatchcase(place, f"*/{glob.removeprefix('./')}") for place in places)
            for glob in self.entries
        )

    def covers(self, target: Target) -> bool:
        return not self.targets or any(named.includes(target) for named in self.targets)


def banned(bans: Iterable[Ban], entry: Entry, target: Target) -> str:
    """The reason, if the entry is disabled there."""
    return next((ban.reason for ban in bans if ban.covers(target) and ban.names(entry)), "")


@dataclass
class Workload:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    files: int = 0


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(
        candidate
        for candidate in path.rglob("*")
        if candidate.suffix.lower() in _SUFFIXES and candidate.is_file()
    )
    # Archives made on a Mac have a hidden twin of each file.
    if not (found := [candidate for candidate in found if not candidate.name.startswith(".")]):
        raise UsageError(f"{path} holds no .json or .txt file.")
    return found


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            is_large = os.fstat(stream.fileno()).st_size > MOST_BYTES
            data = b"" if is_large else stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    if is_large or len(data) > MOST_BYTES:
        raise UsageError(f"{path} is past the limit of {MOST_BYTES >> 20} MiB. Split it.")
    text = documents.text(data, "replace")
    if "\0" in text[:1000]:
        raise UsageError(f"{path} is not a text file.")
    return text


def _of_lines(text: str, file: str) -> Iterator[Entry | Skipped]:
    for number, raw in enumerate(text.split("\n"), 1):
        # Files that were joined have a BOM wherever one began.
        if not (line := raw.strip().lstrip("\ufeff")) or line.startswith(("#", "//")):
            continue
        place = Place(file, number)
        try:
            if len(line) > LONGEST_LINE:
                raise Malformed(f"the line is past the limit of {LONGEST_LINE >> 10} KiB")
            call = call_lines.parse(line)
            yield Entry(place, call.api, apis.mapped(call))
        except (Malformed, Unmapped) as error:
            yield Skipped(place, str(error), isinstance(error, Malformed))


def _of_configs(text: str, file: str, batch: int) -> Iterator[Entry | Skipped]:
    for line, config in configs.parse(text, batch):
        if isinstance(config, Malformed):
            yield Skipped(Place(file, line), str(config), True)
            continue
        place = Place(file, line, config.number)
        for api, plan in config_calls.calls(config):
            if isinstance(plan, Plan):
                yield Entry(place, api, plan, config.repeat, config.atol)
            else:
                yield Skipped(place, str(plan))


def read(paths: Sequence[Path], batch: int = BATCH) -> Workload:
    """A file is of configs if it opens with a bracket, whatever its name."""
    if batch < 1:
        raise UsageError(f"batch must be at least 1, not {batch}.")
    workload = Workload()
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        text, file = text_of(path), str(path)
        workload.files += 1
        for entry in _of_configs(text, file, batch) if _OPENS_JSON.match(text) else _of_lines(text, file):
            if isinstance(entry, Entry):
                workload.entries.append(entry)
            else:
                workload.skipped.append(entry)
    return workload
