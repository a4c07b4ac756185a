"""`case.json`: a finding as readable, versioned data. Nothing in it is ever evaluated or imported."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzzops.corpus import case_format
from fuzzops.corpus.fields import Damaged, choice, get, typed
from fuzzops.dtypes import Array
from fuzzops.errors import UsageError
from fuzzops.finding import CHECKS, SEVERITIES, STATES, Complaint, Finding, Identity
from fuzzops.target import Target

FORMAT = 1
MAX_BYTES = 8 << 20
MAX_DEPTH = 16


def _text(value: Any, indent: str = "") -> str:
    """JSON with a line for each field, and with what is short or a list of numbers on one line."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    nested = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if (indent and len(line) <= 90) or not (nested or isinstance(value, dict)):
        return line
    inner = indent + "  "
    if nested:
        return "[\n" + ",\n".join(inner + _text(item, inner) for item in value) + f"\n{indent}]"
    fields = (f"{inner}{json.dumps(key)}: {_text(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def encode(finding: Finding) -> tuple[str, dict[str, Array]]:
    """The text of `case.json`, and the arrays to save beside it."""
    files: dict[str, Array] = {}
    optional = {
        "fixed_in": finding.fixed_in,
        "reason": finding.reason,
        "route": finding.route,
        "call": finding.call,
        "culprit": finding.culprit,
    }
    file = finding.target.file and os.path.relpath(finding.target.file)
    document = {
        "format": FORMAT,
        "title": finding.title,
        "state": finding.state,
        "severity": finding.severity,
        "target": str(replace(finding.target, file=file)),
        "version": finding.version,
        "check": finding.check,
        "symptom": finding.identity.complaint.symptom,
        "trigger": sorted(finding.identity.trigger),
        **({} if finding.shrunk else {"shrunk": False}),
        **{key: value for key, value in optional.items() if value},
        "expected": finding.expected,
        "actual": finding.actual,
        "others": dict(finding.others),
        "case": case_format.encode(finding.case, files),
    }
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
        document = json.loads(path.read_bytes(), object_pairs_hook=_unique)
        _check_depth(document)
    except RecursionError:
        raise Damaged(f"it is nested past the limit of {MAX_DEPTH} levels") from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise Damaged(f"it is not JSON: {error}") from None
    return typed(document, dict, "the document")


def _finding(document: dict[str, Any], folder: Path) -> Finding:
    version = get(document, "format", int)
    if version != FORMAT:
        remedy = "Upgrade fuzzops to read it" if version > FORMAT else "There is no such format"
        raise Damaged(f"it has format {version}, and this fuzzops reads format {FORMAT}. {remedy}")
    case, target = (
        case_format.decode(get(document, "case", dict), folder),
        Target.parse(get(document, "target", str)),
    )
    if target.file and not target.kernel:
        raise Damaged('"target" names a file, but no kernel in it')
    target = replace(target, device=target.device or "cpu")
    complaint = Complaint(
        case.op, target.kind, choice(document, "check", CHECKS), get(document, "symptom", str)
    )
    trigger = frozenset(typed(feature, str, "a feature") for feature in get(document, "trigger", list))
    others = {name: typed(text, str, "a result") for name, text in get(document, "others", dict, {}).items()}
    return Finding(
        id=folder.name,
        identity=Identity(complaint, trigger),
        severity=choice(document, "severity", SEVERITIES),
        case=case,
        target=target,
        others=others,
        shrunk=get(document, "shrunk", bool, True),
        state=choice(document, "state", STATES),
        **{key: get(document, key, str) for key in ("title", "version")},
        **{
            key: get(document, key, str, "")
            for key in ("expected", "actual", "route", "call", "culprit", "fixed_in", "reason")
        },
    )


def read(path: Path) -> Finding:
    """Raises `UsageError`, which names the file and the cause."""
    try:
        return _finding(_parsed(path), path.parent)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, UsageError) as error:
        raise UsageError(f"{path} cannot be read: {str(error).removesuffix('.')}.") from None
