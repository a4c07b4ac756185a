"""`case.json`: a finding as readable, versioned data. Nothing in it is ever evaluated or imported."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.core.dtypes import Array
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import (
    CONFIRMED,
    SEVERITIES,
    STATES,
    UNBOUNDED,
    Finding,
    Identity,
    Picture,
    Signature,
)
from fuzzops.core.target import Target
from fuzzops.corpus import case_format, sequence_format, unknown_fields
from fuzzops.corpus.fields import Damaged, choice, get, typed

T = TypeVar("T")

FORMAT = 1
MAX_BYTES = 8 << 20
_MOST_CELLS = 4096
MAX_DEPTH = 16
VERDICT = ("fixed_in", "broken_in", "reason", "issue", "cause")
_OPTIONAL = (*VERDICT, "family", "found", "route", "call", "culprit", "hardware", "sanitizer", "log")
_LONG = ("expected", "actual", "others", "picture", "case")
_REQUIRED = ("format", "title", "state", "severity", "target", "version", "check", "symptom", "trigger")
FIELDS = (*_REQUIRED, "evidence", "shrunk", "kernel_file", *_OPTIONAL, *sequence_format.FIELDS, *_LONG)
"""Those that a `Finding` is made of."""


def _text(value: Any, indent: str = "") -> str:
    """JSON with a line for each field, and with what is short or a list of numbers on one line."""
    line = json.dumps(value, ensure_ascii=False)
    nested = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if (indent and len(line) <= 90) or not (nested or isinstance(value, dict)):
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
        "expected": finding.expected,
        "actual": finding.actual,
        "others": dict(finding.others),
        **({"picture": finding.picture._asdict()} if finding.picture else {}),
        **sequence_format.encode(finding, files),
        "case": case_format.encode(finding.case, files),
    }
    # What fuzzops writes is strict JSON, whatever someone else's field holds.
    json.dumps(document, allow_nan=False)
    if replaced:
        unknown_fields.insert(document, unknown_fields.find(replaced, FIELDS))
    return _text(document) + "\n", files


def _check_depth(document: Any) -> None:
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    if containers:
        raise RecursionError


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise Damaged("an object has the same key twice")
    return fields


def _parsed(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise Damaged("it is no regular file")
    if path.stat().st_size > MAX_BYTES:
        raise Damaged(f"it is past the limit of {MAX_BYTES >> 20} MiB")
    try:
        # Given bytes, the parser finds the encoding and skips a byte-order mark.
        document = typed(json.loads(path.read_bytes(), object_pairs_hook=_unique), dict, "the document")
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise Damaged(f"it is not JSON: {error}") from None
    _check_format(document)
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

    @staticmethod
    def of(finding: Finding) -> "Heading":
        shown = finding.state, finding.severity, finding.op, str(finding.target), finding.check, finding.title
        traits = finding.family, finding.identity.signature.symptom, finding.identity.trigger
        return Heading(finding.id, *shown, *traits, finding.issue, finding.cause)


def _trigger(document: dict[str, Any]) -> frozenset[str]:
    return frozenset(typed(feature, str, "a feature") for feature in get(document, "trigger", list))


def _picture(fields: dict[str, Any]) -> Picture:
    shape = tuple(typed(length, int, "a picture's length") for length in get(fields, "shape", list))
    cells, columns = get(fields, "cells", list), get(fields, "columns", int)
    are_numbers = all(type(cell) in (int, float) and 0 <= cell <= UNBOUNDED for cell in cells)
    if not (are_numbers and 0 < columns <= len(cells) <= _MOST_CELLS):
        raise Damaged(f'"picture" needs up to {_MOST_CELLS:,} cells, none negative, and their columns')
    return Picture(get(fields, "of", str), shape, columns, tuple(cells), get(fields, "wrong", int))


def _check_format(document: dict[str, Any]) -> None:
    version = get(document, "format", int)
    if version != FORMAT:
        remedy = "Upgrade fuzzops to read it" if version > FORMAT else "There is no such format"
        raise Damaged(f"it has format {version}, and this fuzzops reads format {FORMAT}. {remedy}")


def _heading(document: dict[str, Any], folder: Path) -> Heading:
    return Heading(
        folder.name,
        choice(document, "state", STATES),
        choice(document, "severity", SEVERITIES),
        case_format.op_of(get(document, "case", dict)),
        get(document, "target", str),
        choice(document, "check", CHECKS),
        get(document, "title", str),
        get(document, "family", str, ""),
        get(document, "symptom", str),
        _trigger(document),
        get(document, "issue", str, ""),
        get(document, "cause", str, ""),
    )


def _kernel_file(document: dict[str, Any], folder: Path, named: str) -> str:
    """As seen from the corpus if it is still there, since that holds in any working directory."""
    path = os.path.normpath(folder.parent.parent.resolve() / get(document, "kernel_file", str, ""))
    is_there = os.path.basename(path) == os.path.basename(named) and os.path.isfile(path)
    return os.path.relpath(path) if is_there else named


def _finding(document: dict[str, Any], folder: Path) -> Finding:
    _check_depth(document)
    case, target = (
        case_format.decode(get(document, "case", dict), folder),
        Target.parse(get(document, "target", str)),
    )
    if target.file and not target.kernel:
        raise Damaged('"target" names a file, but no kernel in it')
    target = replace(target, device=target.device or "cpu")
    if target.file:
        target = replace(target, file=_kernel_file(document, folder, target.file))
    symptom = symptoms.current(get(document, "symptom", str), get(document, "actual", str, ""))
    signature = Signature(case.op, target.kind, choice(document, "check", CHECKS), symptom)
    picture = get(document, "picture", dict, {})
    others = {name: typed(text, str, "a result") for name, text in get(document, "others", dict, {}).items()}
    return Finding(
        id=folder.name,
        identity=Identity(signature, _trigger(document)),
        severity=choice(document, "severity", SEVERITIES),
        case=case,
        target=target,
        others=others,
        picture=_picture(picture) if picture else None,
        sequence=sequence_format.sequence(document, folder),
        rate=sequence_format.rate(document),
        shrunk=get(document, "shrunk", bool, True),
        state=choice(document, "state", STATES),
        **{key: get(document, key, str) for key in ("title", "version")},
        **{key: get(document, key, str, "") for key in ("expected", "actual", *_OPTIONAL)},
    )


def _opened(path: Path, decode: Callable[[dict[str, Any], Path], T]) -> T:
    try:
        return decode(_parsed(path), path.parent)
    except OSError as error:
        cause = error.strerror
    except RecursionError:
        cause = f"it is nested past the limit of {MAX_DEPTH} levels"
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
