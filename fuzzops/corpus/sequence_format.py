"""The fields of `case.json` for a failure that takes several calls, or does not come with every call."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from fuzzops.core.case import Case
from fuzzops.core.documents import at_most, inside
from fuzzops.core.dtypes import Array
from fuzzops.core.finding import MOST_CALLS, MOST_REPEATS, CallSequence, Finding, Rate
from fuzzops.corpus import case_format

SIDES = ("before", "after")
_Cases = Annotated[list[dict[str, Any]], at_most(MOST_CALLS, "cases")]


class _RateFields(Struct):
    failed: int
    runs: int


class SequenceFields(Struct, kw_only=True):
    rate: _RateFields | None = None
    repeats: Annotated[int, Meta(ge=1, le=MOST_REPEATS)] | None = None
    before: _Cases | None = None
    after: _Cases | None = None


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


def _cases(side: str, documents: list[dict[str, Any]] | None, folder: Path) -> tuple[Case, ...]:
    cases = []
    for index, document in enumerate(documents or ()):
        with inside(f"{side}[{index}]"):
            cases.append(case_format.decode(document, folder))
    return tuple(cases)


def sequence(fields: SequenceFields, folder: Path) -> CallSequence:
    before, after = _cases("before", fields.before, folder), _cases("after", fields.after, folder)
    return CallSequence(before, fields.repeats or 1, after)


def rate(fields: SequenceFields) -> Rate | None:
    return Rate(fields.rate.failed, fields.rate.runs) if fields.rate else None
