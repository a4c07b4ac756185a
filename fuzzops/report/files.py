"""A run's summary as JSON and as JUnit XML."""

import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from fuzzops.checks.verdict import STATUSES
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.finding import CONFIRMED, GRAPHS, UNCONFIRMED, UNEXAMINED
from fuzzops.core.probes import HUGE, LONG
from fuzzops.core.target import Target
from fuzzops.corpus import shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.store import CASE, REPRODUCER
from fuzzops.engine.stats import ACTIVITIES, GROUPING, Summary
from fuzzops.generate.large import MILLIONS
from fuzzops.report import exemptions, groups, recorded, text, workloads

JSON_FORMAT = 1
_WHY_DROPPED = {UNCONFIRMED: "not confirmed", UNEXAMINED: "not examined in time"}


def _target(summary: Summary, target: Target) -> dict[str, Any]:
    tally, scope = summary.tally, summary.scopes[target]
    routes: dict[str, dict[str, int]] = {}
    for (where, op, route), count in tally.routes.items():
        if where == target:
            routes.setdefault(op, {})[route] = count
    return {
        "name": str(target),
        "version": summary.versions[target],
        **{status: tally.count(target, status) for status in STATUSES},
        "ops": {op: {status: tally.verdicts[target, op, status] for status in STATUSES} for op in scope.ops},
        "dtypes": {
            op: dict(zip(("judged", "unsupported"), tally.dtypes(target, op), strict=True))
            for op in scope.ops
        },
        "lacks": list(scope.lacks),
        "features": {
            op: [name for name, met in zip(record.names, record.met, strict=True) if met]
            for op in scope.ops
            if (record := summary.records.get((str(target.kind), op)))
        },
        "graphs": {status: tally.verdicts[target, GRAPHS, status] for status in STATUSES},
        "programs": {
            str(nodes): count
            for (where, nodes), count in sorted(tally.programs.items(), key=lambda pair: pair[0][1])
            if where == target
        },
        "passes": {
            name: {"ran": tally.applied[target, name], "fired": tally.fired[target, name]}
            for name in scope.passes
        },
        "hardware": summary.hardware[target],
        "large": {
            "millions": tally.sizes[target, MILLIONS],
            "past_2_31": tally.sizes[target, HUGE],
            "long_reductions": tally.sizes[target, LONG],
        },
        "fused": routes,
        "gradients": tally.gradients[target],
        "sizes": tally.lengths_of(target),
        "measured_noise": {
            part: count for (where, _, part), count in tally.measured.items() if where == target
        },
        "no_worse": tally.excused[target],
        "limits": list(scope.left_out),
        "accuracy": list(scope.accuracy),
        "left_out": {
            reason: count for (where, reason), count in tally.reasons.most_common() if where == target
        },
        "exemptions": [excused._asdict() for excused in exemptions.of_target(summary, target)],
    }


def _passing(summary: Summary, state: str) -> list[dict[str, str]]:
    return [
        {
            "id": reported.finding.id,
            "op": reported.finding.op,
            "target": str(reported.target),
            "title": reported.finding.title,
        }
        for reported in summary.passing(state)
    ]


def _group(found: groups.ReportedGroup) -> dict[str, Any]:
    group = found.group
    return {
        "id": group.id,
        "title": group.title,
        "severity": group.severity,
        "status": found.status,
        "ops": group.ops,
        "why": group.why,
        "harm": group.harm.label,
        "size": group.size,
        "stored": [member.id for member in group.members],
        "dtypes": group.dtypes,
        "targets": group.targets,
        "state": group.state,
        **{key: getattr(group, key) or None for key in ("reason", "fixed_in", "issue", "cause")},
        "shipped": found.known_bug and found.known_bug.id,
    }


def as_json(summary: Summary, status: int) -> str:
    reported_groups = groups.of_run(summary)
    group_ids = {met.finding.id: found.group.id for found in reported_groups for met in found.findings}
    findings = [
        {
            "id": reported.finding.id,
            "op": reported.finding.op,
            "target": str(reported.target),
            "check": reported.finding.check,
            "severity": reported.finding.severity,
            "status": reported.status,
            "evidence": reported.finding.evidence,
            "title": reported.finding.title,
            "cases": summary.cases[reported.finding.id],
            "calls": reported.finding.sequence.calls,
            "rate": reported.finding.rate and reported.finding.rate._asdict(),
            "elements": reported.finding.case.elements,
            "group": group_ids[reported.finding.id],
            "shipped": (shipped_entry := shipped.same_bug(Heading.of(reported.finding))) and shipped_entry.id,
            "nodes": len(reported.finding.case.calls),
            "others": dict(reported.finding.others),
            "culprit": reported.finding.culprit or None,
            "hardware": reported.finding.hardware,
            "sanitizer": reported.finding.sanitizer or None,
            "detected_seconds": round(reported.detected_seconds, 2),
            "reported_seconds": round(reported.reported_seconds, 2),
            "case": str(reported.folder / CASE),
            "repro": str(reported.folder / REPRODUCER),
            **recorded.modules(summary, reported),
        }
        for reported in summary.ranked()
    ]
    dropped = [
        {
            "op": finding.kind.signature.op,
            "target": str(finding.kind.signature.target),
            "symptom": finding.kind.signature.symptom,
            "why": _WHY_DROPPED[finding.evidence],
        }
        for finding in (reported.finding for reported in summary.ranked())
        if finding.evidence != CONFIRMED
    ]
    document = {
        "format": JSON_FORMAT,
        "exit_status": status,
        "problem": summary.problem or None,
        "seed": summary.seed,
        "seconds": round(summary.seconds, 2),
        "ready_seconds": summary.ready and round(summary.ready, 2),
        "first_case_seconds": summary.first_case and round(summary.first_case, 2),
        "cases": summary.tally.count(),
        "interrupted": summary.interrupted,
        "targets": [_target(summary, target) for target in summary.versions],
        "baselines": [{"name": str(name), "version": version} for name, version in summary.baselines.items()],
        "ledger": {"failed": summary.tally.count(None, "failed"), **summary.ledger},
        "findings": findings,
        "groups": list(map(_group, reported_groups)),
        "fixed": _passing(summary, "open"),
        "stale": _passing(summary, "accepted"),
        "replayed": len(summary.replayed) - summary.unreplayed,
        "not_replayed": summary.unreplayed,
        "job_seconds": {name: round(summary.tally.microseconds[name] / 1e6, 2) for name in ACTIVITIES},
        "grouping_seconds": round(summary.tally.microseconds[GROUPING] / 1e6, 2),
        "workload": workloads.run_fields(summary),
        "recorded": recorded.fields(summary),
        "dropped": dropped,
        "errors": [{"op": error.op, "traceback": error.traceback} for error in summary.errors.values()],
    }
    return json.dumps(document, indent=2) + "\n"


def as_junit(summary: Summary, fail_on: str) -> str:
    """A suite for each target, with a test for each op and one for each finding."""
    root = ElementTree.Element("testsuites", name="fuzzops", time=f"{summary.seconds:.2f}")
    # A finding may belong to a simpler mode than the one that was fuzzed.
    for target in dict.fromkeys([*summary.versions, *(reported.target for reported in summary.ranked())]):
        suite = ElementTree.SubElement(root, "testsuite", name=str(target))
        findings = [reported for reported in summary.ranked() if reported.target == target]
        for op in sorted(
            set(summary.scopes[target].ops if target in summary.scopes else ())
            - {finding.finding.op for finding in findings}
        ):
            test = ElementTree.SubElement(suite, "testcase", classname=str(target), name=op)
            if op not in summary.tally.ops(target):
                ElementTree.SubElement(test, "skipped", message="no case was judged")
        for reported in findings:
            finding = reported.finding
            test = ElementTree.SubElement(
                suite, "testcase", classname=str(target), name=f"{finding.op}[{finding.id}]"
            )
            message = text.printable(f"{reported.status} {finding.severity}: {finding.title}")
            note = ElementTree.SubElement(
                test, "failure" if reported.fails(fail_on) else "skipped", message=message
            )
            note.text = text.printable("\n".join(text.details(reported.shown, summary.corpus)))
    if summary.problem:
        suite = ElementTree.SubElement(root, "testsuite", name="fuzzops")
        test = ElementTree.SubElement(suite, "testcase", classname="fuzzops", name="run")
        ElementTree.SubElement(test, "error", message=text.printable(summary.problem))
    for element in (root, *root):
        for attribute, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def check_writable(path: Path) -> None:
    """An hour's results must not be lost to a typo, so this is asked before the run."""
    try:
        existed = path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.is_fifo():
            path.open("a").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None


def write(path: Path, content: str, mode: str = "w") -> None:
    try:
        with path.open(mode, encoding="utf-8", errors="replace") as file:
            file.write(content)
    except OSError as error:
        raise FuzzopsError(f"{path} cannot be written: {error.strerror}.") from None
