"""Reads files of any of the formats into a workload."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops.core import documents
from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target
from fuzzops.workloads import apis, aten, call_lines, config_calls, configs, operator_logs, recordings
from fuzzops.workloads.api_call import Malformed
from fuzzops.workloads.aten_call import AtenCall
from fuzzops.workloads.plan import Plan, Unmapped

BATCH = 16
MOST_BYTES, LONGEST_LINE = 256 << 20, 256 << 10
_SUFFIXES = (".json", ".jsonl", ".txt")
# A format is known by a line among so many first characters.
_OPENING = 1 << 16
# A call on the parameters of a large model lists thousands of tensors.
_LONGEST_ATEN_LINE = 16 << 20
_OPENS_JSON = re.compile(r"(?:\s|(?:#|//)[^\n]*+)*+[\[{]")


class Place(NamedTuple):
    file: str
    line: int
    config: int | None = None
    """In a file of configs, the `config_id` or else the config's number."""
    part: int = 0
    """Which of its distinct members, for a call on lists of tensors."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Entry(NamedTuple):
    place: Place
    api: str
    plan: Plan
    repeat: int | None = None
    atol: float | None = None
    times: int | None = None
    """How often the model made it, for a call of ATen."""
    modules: Sequence[str] = ()


class Skipped(NamedTuple):
    place: Place
    reason: str
    is_malformed: bool = False
    times: int | None = None
    """As for an entry."""


@dataclass(frozen=True)
class Ban:
    """The project's word that some entries are not to be run."""

    entries: tuple[str, ...]
    """Globs of a function, an op, a file, `FILE:LINE` or `FILE#CONFIG`. A file may be without its folders."""
    reason: str
    targets: tuple[Target, ...] = ()
    """Empty for all."""

    def names(self, entry: Entry) -> bool:
        file, line, config, _ = entry.place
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
        raise UsageError(f"{path} holds no .json, .jsonl or .txt file.")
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


def _lines(text: str, file: str) -> Iterator[tuple[Place, str]]:
    for number, raw in enumerate(text.split("\n"), 1):
        # Files that were joined have a BOM wherever one began.
        if (line := raw.strip().lstrip("\ufeff")) and not line.startswith(("#", "//")):
            yield Place(file, number), line


def _within(limit: int, line: str) -> str:
    if len(line) > limit:
        raise Malformed(f"the line is past the limit of {limit >> 10:,} KiB")
    return line


def _of_aten(text: str, file: str, parse: Callable[[str], AtenCall | None]) -> Iterator[Entry | Skipped]:
    """The lines of one call are joined, at the place of the first."""
    distinct: dict[Any, tuple[Place, AtenCall]] = {}
    for place, line in _lines(text, file):
        try:
            if call := parse(_within(_LONGEST_ATEN_LINE, line)):
                first = distinct.get(key := call.key)
                distinct[key] = (first[0], first[1].joined(call)) if first else (place, call)
        except Malformed as error:
            yield Skipped(place, str(error), True)
    for place, call in distinct.values():
        try:
            for part, plan in enumerate(aten.mapped(call)):
                yield Entry(
                    place._replace(part=part), call.operator, plan, times=call.count, modules=call.modules
                )
        except Unmapped as error:
            yield Skipped(place, str(error), times=call.count)


def _of_lines(text: str, file: str) -> Iterator[Entry | Skipped]:
    for place, line in _lines(text, file):
        try:
            call = call_lines.parse(_within(LONGEST_LINE, line))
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


def _of_file(text: str, file: str, batch: int) -> Iterator[Entry | Skipped]:
    """Its content tells the format, whatever its name."""
    if recordings.MARK.search(text, 0, _OPENING):
        return _of_aten(text, file, recordings.parse)
    if _OPENS_JSON.match(text):
        return _of_configs(text, file, batch)
    if operator_logs.MARK.search(text, 0, _OPENING):
        return _of_aten(text, file, operator_logs.Log().parse)
    return _of_lines(text, file)


def read(paths: Sequence[Path], batch: int = BATCH) -> Workload:
    if batch < 1:
        raise UsageError(f"batch must be at least 1, not {batch}.")
    workload = Workload()
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        workload.files += 1
        for entry in _of_file(text_of(path), str(path), batch):
            if isinstance(entry, Entry):
                workload.entries.append(entry)
            else:
                workload.skipped.append(entry)
    return workload
