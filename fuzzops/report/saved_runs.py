"""Reads back as much of a JSON report as the page shows."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from fuzzops.checks.verdict import STATUSES
from fuzzops.core import documents
from fuzzops.report.files import JSON_FORMAT

_Seconds = Annotated[float, Meta(ge=0, lt=1e12, description="a number of seconds")]


class Column(NamedTuple):
    """What a run did on one target."""

    name: str
    version: str
    hardware: str
    counts: dict[str, list[int]]
    """By op, as `STATUSES`."""
    dtypes: dict[str, list[list[str]]]
    """By op, the judged and the unsupported."""
    features: dict[str, list[str]]
    lacks: list[str]
    """The ops that it has no call for."""


class SavedRun(NamedTuple):
    seconds: float
    seed: int
    columns: list[Column]
    statuses: dict[str, tuple[str, float]]
    """By id: new, known or regressed, and when it was reported."""
    passing: dict[str, str]
    """By id: "fixed" or "stale"."""


class _CountFields(Struct):
    passed: int
    failed: int
    unsupported: int
    inconclusive: int

    def by_status(self) -> list[int]:
        return [getattr(self, status) for status in STATUSES]


class _DtypeFields(Struct):
    judged: list[str]
    unsupported: list[str]


class _TargetFields(Struct):
    name: str
    version: str
    ops: dict[str, _CountFields]
    dtypes: dict[str, _DtypeFields]
    hardware: str | None = None
    graphs: _CountFields | None = None
    features: dict[str, list[str]] | None = None
    lacks: list[str] | None = None


class _PassingFields(Struct):
    id: str


class _FindingFields(Struct):
    id: str
    status: str
    reported_seconds: _Seconds


class _ReportFields(Struct):
    seconds: _Seconds
    seed: int
    targets: list[_TargetFields] | None = None
    findings: list[_FindingFields] | None = None
    fixed: list[_PassingFields] | None = None
    stale: list[_PassingFields] | None = None


def _column(target: _TargetFields) -> Column:
    counts = {op: tally.by_status() for op, tally in target.ops.items()}
    if target.graphs and any(target.graphs.by_status()):
        counts["(graphs)"] = target.graphs.by_status()
    dtypes = {op: [names.judged, names.unsupported] for op, names in target.dtypes.items()}
    hardware, features, lacks = target.hardware or "", target.features or {}, target.lacks or []
    return Column(target.name, target.version, hardware, counts, dtypes, features, lacks)


def parsed_run(data: str | bytes) -> SavedRun:
    """From what `run --json` writes. Raises `Damaged`."""
    document = documents.parse_json(data)
    documents.check_format(document, JSON_FORMAT)
    report = documents.convert(document, _ReportFields)
    statuses = {finding.id: (finding.status, finding.reported_seconds) for finding in report.findings or ()}
    passing = {entry.id: "fixed" for entry in report.fixed or ()}
    passing |= {entry.id: "stale" for entry in report.stale or ()}
    return SavedRun(report.seconds, report.seed, list(map(_column, report.targets or ())), statuses, passing)
