"""The replay with which a run starts: which stored findings a target gets, and what became of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.finding import ALONE, UNEXAMINED, Finding
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.core.target import Target
from fuzzops.engine.events import Recalled
from fuzzops.engine.settings import Settings
from fuzzops.execute import mode_blame
from fuzzops.execute.executor import Examiner
from fuzzops.execute.live_target import Station
from fuzzops.replay.replay import reads_stray_memory
from fuzzops.triage import sequences


def _runnable(stored: Sequence[Finding], station: Station, settings: Settings) -> Iterator[Finding]:
    ops = station.adapter.spellings.keys() & settings.all_ops
    own = (each for each in stored if each.target.kind == station.target.kind)
    return (each for each in own if all(call.op in ops for call in each.case.calls))


def of_witnesses(stored: Sequence[Finding], station: Station, settings: Settings) -> Iterator[Finding]:
    """Those of the plainer modes, which account for failures of this one."""
    for witness in mode_blame.witnesses(station):
        for finding in _runnable(stored, witness, settings):
            if finding.evidence != UNEXAMINED and not finding.must_pass(station.version):
                yield finding


def unexamined(
    stored: Sequence[Finding], station: Station, settings: Settings
) -> Iterator[tuple[Finding, Target]]:
    """Those that the run can examine, each with its target, which may be a plainer mode."""
    for own in (station, *mode_blame.witnesses(station)):
        for finding in _runnable(stored, own, settings):
            if (
                finding.evidence == UNEXAMINED
                and finding.check in settings.checks
                and is_chosen(finding, settings)
            ):
                yield finding, own.target


def in_order(
    stored: Sequence[Finding], station: Station, settings: Settings, rng: Generator
) -> list[Finding]:
    """What may have regressed comes first. A timed run shuffles the rest, so none is always missed."""
    own = list(_runnable(stored, station, settings))
    if settings.max_cases is None:
        rng.shuffle(own)
    return sorted(own, key=lambda each: not each.must_pass(station.version))


def is_chosen(finding: Finding, settings: Settings) -> bool:
    case = finding.case
    return case.calls[-1].op in settings.ops and catalogue.op_of(case).dtype_of(case.args) in settings.dtypes


def replayed(
    finding: Finding, station: Station, examiner: Examiner, is_late: Callable[[], bool]
) -> tuple[Recalled, Result | None]:
    """With the failure, if it is not the one that is recorded."""
    case, target = finding.case, station.target
    complaint = finding.identity.complaint
    if finding.sequence == ALONE:
        result = examiner.examine(case, target)
    else:
        result = sequences.run(examiner, case, target, finding.sequence, complaint, is_late)[0]
    if result.complaint == complaint or (finding.sequence != ALONE and sequences.is_like(result, complaint)):
        return Recalled(finding, target, "failed"), None
    if finding.sequence != ALONE and is_late():
        return Recalled(finding, target, "late"), None
    was_tried = finding.check in examiner.checks and (case.probe != HUGE or result.outcome.other)
    passes = was_tried and result.verdict.status == "passed" and not (result.verdict.reason or result.plainer)
    if passes and not case.probe:
        # Uninitialised memory may have held the right values.
        passes = not examiner.examine(replace(case, probe=DETERMINISM), target).verdict.failure
    if reads_stray_memory(finding):
        return Recalled(finding, target, "other"), None
    return Recalled(
        finding, target, "passed" if passes else "other"
    ), result if result.verdict.failure else None
