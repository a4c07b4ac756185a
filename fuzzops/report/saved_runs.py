"""Reads back as much of a JSON report as the page shows."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from fuzzops.checks.verdict import STATUSES
from fuzzops.core import documents
from fuzzops.report import groups
from fuzzops.report.files import JSON_FORMAT

NEWS = ("regressed", "new")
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


class Met(NamedTuple):
    """A finding as a run has met it."""

    status: str
    """One of `groups.STATUSES`."""
    seconds: float
    """When it was reported."""


class SavedRun(NamedTuple):
    seconds: float
    seed: int
    columns: list[Column]
    statuses: dict[str, Met]
    """By id."""
    passing: dict[str, str]
    """By id: "fixed" or "stale"."""
    exit_status: int
    """0 where an older report does not have it."""
    problem: str
    interrupted: bool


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
    status: Literal["regressed", "new", "known"]
    reported_seconds: _Seconds


class _ReportFields(Struct):
    seconds: _Seconds
    seed: int
    exit_status: int = 0
    problem: str | None = None
    interrupted: bool = False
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
    statuses = {
        finding.id: Met(finding.status, finding.reported_seconds) for finding in report.findings or ()
    }
    passing = {entry.id: "fixed" for entry in report.fixed or ()}
    passing |= {entry.id: "stale" for entry in report.stale or ()}
    columns = list(map(_column, report.targets or ()))
    ending = report.exit_status, report.problem or "", report.interrupted
    return SavedRun(report.seconds, report.seed, columns, statuses, passing, *ending)


def joined_findings(runs: Sequence[SavedRun]) -> dict[str, Met]:
    """What is new to one shard is new, though another has met it afterwards."""
    findings = [pair for run in runs for pair in run.statuses.items()]
    findings.sort(key=lambda pair: (groups.STATUSES.index(pair[1].status), pair[1].seconds), reverse=True)
    return dict(findings)


def joined_columns(runs: Sequence[SavedRun]) -> list[Column]:
    """What the shards of a run did on each target, added up."""
    found: dict[str, Column] = {}
    for column in (column for run in runs for column in run.columns):
        whole = found.setdefault(column.name, column._replace(counts={}, dtypes={}, features={}, lacks=[]))
        whole.lacks.extend(op for op in column.lacks if op not in whole.lacks)
        for op, counts in column.counts.items():
            earlier = whole.counts.get(op, [0] * len(counts))
            whole.counts[op] = list(map(sum, zip(counts, earlier, strict=True)))
        for op, (judged, refused) in column.dtypes.items():
            judged_earlier, refused_earlier = whole.dtypes.get(op, ([], []))
            judged = list(dict.fromkeys(judged_earlier + judged))
            refused = [name for name in dict.fromkeys(refused_earlier + refused) if name not in judged]
            whole.dtypes[op] = [judged, refused]
        for op, names in column.features.items():
            whole.features[op] = sorted({*names, *whole.features.get(op, ())})
    return list(found.values())
