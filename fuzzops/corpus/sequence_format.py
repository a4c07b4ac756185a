"""The fields of `case.json` for a failure that takes several calls, or does not come with every call."""

from pathlib import Path
from typing import Any

from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.finding import MOST_CALLS, MOST_REPEATS, CallSequence, Finding, Rate
from fuzzops.corpus import case_format
from fuzzops.corpus.fields import Damaged, get, typed

SIDES = ("before", "after")
FIELDS = ("rate", "repeats", *SIDES)


def _encoded(case: Case, prefix: str, files: dict[str, Array]) -> dict[str, Any]:
    document = case_format.encode(case, own := dict[str, Array]())
    files.update({prefix + name: values for name, values in own.items()})
    for tensor in document["tensors"].values():
        if "file" in tensor:
            tensor["file"] = prefix + tensor["file"]
    return document


def encode(finding: Finding, files: dict[str, Array]) -> dict[str, Any]:
    sequence = finding.sequence
    fields = {
        "rate": finding.rate and finding.rate._asdict(),
        "repeats": sequence.repeats > 1 and sequence.repeats,
        **{
            side: [_encoded(case, f"{side}_{place}_", files) for place, case in enumerate(calls)]
            for side, calls in zip(SIDES, (sequence.before, sequence.after), strict=True)
        },
    }
    return {key: value for key, value in fields.items() if value}


def _cases(document: dict[str, Any], side: str, folder: Path) -> tuple[Case, ...]:
    if len(listed := get(document, side, list, [])) > MOST_CALLS:
        raise Damaged(f'"{side}" is past the limit of {MOST_CALLS} cases')
    return tuple(case_format.decode(typed(case, dict, f'a case in "{side}"'), folder) for case in listed)


def sequence(document: dict[str, Any], folder: Path) -> CallSequence:
    if not 1 <= (repeats := get(document, "repeats", int, 1)) <= MOST_REPEATS:
        raise Damaged(f'"repeats" must be from 1 to {MOST_REPEATS:,}')
    before, after = (_cases(document, side, folder) for side in SIDES)
    return CallSequence(before, repeats, after)


def rate(document: dict[str, Any]) -> Rate | None:
    fields = get(document, "rate", dict, {})
    return Rate(get(fields, "failed", int), get(fields, "runs", int)) if fields else None
