"""`case.json`: a finding as readable, versioned data. Nothing in it is ever evaluated or imported."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, Struct

from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.core import documents
from fuzzops.core.documents import Damaged, at_most, convert, one_of
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import (
    CONFIRMED,
    SEVERITIES,
    STATES,
    UNBOUNDED,
    Counted,
    Finding,
    Identity,
    Picture,
    Signature,
)
from fuzzops.core.stack import Stack
from fuzzops.core.target import Target
from fuzzops.corpus import case_format, counted, sequence_format, unknown_fields

T = TypeVar("T")

FORMAT = 1
MAX_BYTES = 8 << 20
_MOST_CELLS = 4096
_LONGEST_LINE = 90
VERDICT = ("fixed_in", "broken_in", "reason", "issue", "cause")
PLACE = ("group", "why", "placed_by")
_OPTIONAL = (*VERDICT, *PLACE, "family", "found", "route", "call", "culprit", "hardware", "sanitizer", "log")
_IN_HEADING = ("issue", "cause", "reason", "fixed_in", "found", *PLACE)
_LONG = ("expected", "actual", "others", "stack", "picture", "case")
_Cell = Annotated[
    Annotated[int, Meta(ge=0, le=int(UNBOUNDED))] | Annotated[float, Meta(ge=0, le=UNBOUNDED)],
    Meta(description=f"a number from 0 to {UNBOUNDED:,.0f}"),
]


class _PictureFields(Struct):
    of: str
    shape: list[int]
    columns: Annotated[int, Meta(ge=1)]
    cells: Annotated[list[_Cell], at_most(_MOST_CELLS, "cells")]
    wrong: int


class _StackFields(Struct):
    frame: str = ""
    native: list[str] = []
    python: list[str] = []


class _HeadingFields(Struct):
    title: str
    state: str
    severity: str
    target: str
    check: str
    symptom: str
    trigger: list[str]
    case: case_format.CaseHeading
    family: str | None = None
    issue: str | None = None
    cause: str | None = None
    reason: str | None = None
    fixed_in: str | None = None
    found: str | None = None
    group: str | None = None
    why: str | None = None
    placed_by: str | None = None
    fingerprints: list[str] | None = None


class _EntryFields(sequence_format.SequenceFields, kw_only=True):
    """An optional field that is null counts as left out."""

    format: int
    title: str
    state: str
    severity: str
    target: str
    version: str
    check: str
    symptom: str
    trigger: list[str]
    case: dict[str, Any]
    kernel_file: str | None = None
    evidence: Any = None
    """For people. The trigger says the same, and is what counts."""
    shrunk: bool | None = None
    fixed_in: str | None = None
    broken_in: str | None = None
    reason: str | None = None
    issue: str | None = None
    cause: str | None = None
    group: str | None = None
    why: str | None = None
    placed_by: str | None = None
    spared: list[str] | None = None
    fingerprints: list[str] | None = None
    family: str | None = None
    found: str | None = None
    route: str | None = None
    call: str | None = None
    culprit: str | None = None
    hardware: str | None = None
    sanitizer: str | None = None
    log: str | None = None
    expected: str | None = None
    actual: str | None = None
    others: dict[str, str] | None = None
    stack: _StackFields | None = None
    picture: _PictureFields | None = None


FIELDS = _EntryFields.__struct_fields__
"""Those that a `Finding` is made of."""


def _text(value: Any, indent: str = "") -> str:
    """JSON with a line for each field, and with what is short or a list of numbers on one line."""
    line = json.dumps(value, ensure_ascii=False)
    nested = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if (indent and len(line) <= _LONGEST_LINE) or not (nested or isinstance(value, dict)):
        return line
    inner = indent + "  "
    if nested:
        return "[\n" + ",\n".join(inner + _text(item, inner) for item in value) + f"\n{indent}]"
    fields = (f"{inner}{json.dumps(key)}: {_text(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def encode(
    finding: Finding, root: Path = Path(), replaced: dict[str, Any] | None = None
) -> tuple[str, dict[str, Array]]:
    """The text of `case.json` in the corpus `root`, and the arrays to save beside it.

    The unknown fields of `replaced` stay.
    """
    files: dict[str, Array] = {}
    optional = {key: getattr(finding, key) for key in _OPTIONAL}
    file = finding.target.file and os.path.relpath(finding.target.file)
    document = {
        "format": FORMAT,
        "title": finding.title,
        "state": finding.state,
        "severity": finding.severity,
        "target": str(replace(finding.target, file=file)),
        **({"kernel_file": os.path.relpath(os.path.abspath(file), root.resolve())} if file else {}),
        "version": finding.version,
        "check": finding.check,
        "symptom": finding.identity.signature.symptom,
        "trigger": sorted(finding.identity.trigger),
        **({} if finding.evidence == CONFIRMED else {"evidence": finding.evidence}),
        **({} if finding.shrunk else {"shrunk": False}),
        **{key: value for key, value in optional.items() if value},
        **{key: sorted(names) for key in ("fingerprints", "spared") if (names := getattr(finding, key))},
        "expected": finding.expected,
        "actual": finding.actual,
        "others": dict(finding.others),
        **({"stack": finding.stack._asdict()} if finding.stack else {}),
        **({"picture": finding.picture._asdict()} if finding.picture else {}),
        **sequence_format.encode(finding, files),
        "case": case_format.encode(finding.case, files),
    }
    # What fuzzops writes is strict JSON, whatever someone else's field holds.
    json.dumps(document, allow_nan=False)
    if replaced:
        unknown_fields.insert(document, unknown_fields.find(replaced, FIELDS))
    return _text(document) + "\n", files


def _parsed(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise Damaged("it is no regular file")
    if path.stat().st_size > MAX_BYTES:
        raise Damaged(f"it is past the limit of {MAX_BYTES >> 20} MiB")
    document: dict[str, Any] = documents.parse_json(path.read_bytes())
    documents.check_format(document, FORMAT)
    return document


class Heading(NamedTuple):
    """What a list shows of an entry."""

    id: str
    state: str
    severity: str
    op: str
    target: str
    check: str
    title: str
    family: str
    symptom: str
    trigger: frozenset[str]
    issue: str
    cause: str
    reason: str = ""
    fixed_in: str = ""
    found: str = ""
    group: str = ""
    why: str = ""
    placed_by: str = ""
    fingerprints: frozenset[str] = frozenset()
    counted: tuple[Counted, ...] = ()
    dtype: str = ""
    """That of its data. Empty if the case has no tensor."""

    @staticmethod
    def of(finding: Finding) -> "Heading":
        shown = finding.state, finding.severity, finding.op, str(finding.target), finding.check, finding.title
        traits = finding.family, finding.identity.signature.symptom, finding.identity.trigger
        return Heading(
            finding.id,
            *shown,
            *traits,
            **{key: getattr(finding, key) for key in (*_IN_HEADING, "fingerprints", "counted")},
            dtype=_data_dtype([tensor.dtype for tensor in finding.case.tensors.values()]),
        )


def _data_dtype(dtypes: list[str]) -> str:
    """Masks and indices may come first, and a list does not load the op that would tell them from data."""
    return min(
        dtypes, key=lambda dtype: (dtype == "bool", dtype == "int64", dtype not in FORMATS), default=""
    )


def _picture(fields: _PictureFields) -> Picture:
    if fields.columns > len(fields.cells):
        raise Damaged('"picture" has more "columns" than "cells"')
    return Picture(fields.of, tuple(fields.shape), fields.columns, tuple(fields.cells), fields.wrong)


def _stack(fields: _StackFields) -> Stack:
    return Stack(tuple(fields.native), tuple(fields.python), fields.frame)


def _heading(document: dict[str, Any], folder: Path) -> Heading:
    stored = convert(document, _HeadingFields)
    return Heading(
        folder.name,
        one_of("state", stored.state, STATES),
        one_of("severity", stored.severity, SEVERITIES),
        stored.case.op,
        stored.target,
        one_of("check", stored.check, CHECKS),
        stored.title,
        stored.family or "",
        stored.symptom,
        frozenset(stored.trigger),
        **{key: getattr(stored, key) or "" for key in _IN_HEADING},
        fingerprints=frozenset(stored.fingerprints or ()),
        counted=counted.read(folder),
        dtype=_data_dtype(stored.case.dtypes),
    )


def _kernel_file(from_corpus: str, folder: Path, named: str) -> str:
    """As seen from the corpus if it is still there, since that holds in any working directory."""
    path = os.path.normpath(folder.parent.parent.resolve() / from_corpus)
    is_there = os.path.basename(path) == os.path.basename(named) and os.path.isfile(path)
    return os.path.relpath(path) if is_there else named


def _finding(document: dict[str, Any], folder: Path) -> Finding:
    documents.check_depth(document)
    stored = convert(document, _EntryFields)
    case, target = case_format.decode(stored.case, folder), Target.parse(stored.target)
    if target.file and not target.kernel:
        raise Damaged('"target" names a file, but no kernel in it')
    target = replace(target, device=target.device or "cpu")
    if target.file:
        target = replace(target, file=_kernel_file(stored.kernel_file or "", folder, target.file))
    symptom = symptoms.current(stored.symptom, stored.actual or "")
    signature = Signature(case.op, target.kind, one_of("check", stored.check, CHECKS), symptom)
    return Finding(
        id=folder.name,
        identity=Identity(signature, frozenset(stored.trigger)),
        severity=one_of("severity", stored.severity, SEVERITIES),
        title=stored.title,
        case=case,
        target=target,
        version=stored.version,
        others=stored.others or {},
        stack=_stack(stored.stack) if stored.stack else None,
        picture=_picture(stored.picture) if stored.picture else None,
        sequence=sequence_format.sequence(stored, folder),
        rate=sequence_format.rate(stored),
        shrunk=stored.shrunk is not False,
        spared=frozenset(stored.spared or ()),
        fingerprints=frozenset(stored.fingerprints or ()),
        counted=counted.read(folder),
        state=one_of("state", stored.state, STATES),
        **{key: getattr(stored, key) or "" for key in ("expected", "actual", *_OPTIONAL)},
    )


def _opened(path: Path, decode: Callable[[dict[str, Any], Path], T]) -> T:
    try:
        return decode(_parsed(path), path.parent)
    except OSError as error:
        cause = error.strerror
    except (ValueError, UsageError) as error:
        cause = str(error).removesuffix(".")
    raise UsageError(f"{path} cannot be read: {cause}.")


def read(path: Path) -> Finding:
    """Raises `UsageError`, which names the file and the cause."""
    return _opened(path, _finding)


def heading(path: Path) -> Heading:
    """Many times quicker than `read`, since the tensors are not decoded and the call is not checked."""
    return _opened(path, _heading)


def fields(path: Path) -> dict[str, Any]:
    """The document as it stands, with what fuzzops does not know."""
    return _opened(path, lambda document, _: document)


def amended(path: Path, changes: Mapping[str, Any]) -> str:
    """The file's text with other fields. An empty one is removed, and what fuzzops does not know is kept."""
    document = fields(path)
    # What is new goes ahead of the long fields.
    last: dict[str, Any] = {key: document.pop(key) for key in _LONG if key in document}
    for key, value in changes.items():
        (last if key in last else document)[key] = value
    emptied = {key for key, value in changes.items() if key in FIELDS and not value}
    return _text({key: value for key, value in (document | last).items() if key not in emptied}) + "\n"
