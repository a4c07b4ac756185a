"""The replay with which a run starts: which stored findings a target gets, and what became of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.finding import ALONE, UNEXAMINED, Finding
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.core.target import Target
from fuzzops.engine.events import EntryReplayed
from fuzzops.engine.settings import Settings
from fuzzops.execute import mode_blame
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.replay.replay import reads_stray_memory
from fuzzops.triage import sequences


def _runnable(stored: Sequence[Finding], live_target: LiveTarget, settings: Settings) -> Iterator[Finding]:
    ops = live_target.adapter.spellings.keys() & settings.all_ops
    own = (finding for finding in stored if finding.target.kind == live_target.target.kind)
    return (finding for finding in own if all(call.op in ops for call in finding.case.calls))


def of_base_modes(
    stored: Sequence[Finding], live_target: LiveTarget, settings: Settings
) -> Iterator[Finding]:
    """Those of the simpler modes, which account for failures of this one."""
    for base_mode in mode_blame.base_modes(live_target):
        for finding in _runnable(stored, base_mode, settings):
            if finding.evidence != UNEXAMINED and not finding.must_pass(live_target.version):
                yield finding


def unexamined(
    stored: Sequence[Finding], live_target: LiveTarget, settings: Settings
) -> Iterator[tuple[Finding, Target]]:
    """Those that the run can examine, each with its target, which may be a simpler mode."""
    for own in (live_target, *mode_blame.base_modes(live_target)):
        for finding in _runnable(stored, own, settings):
            if (
                finding.evidence == UNEXAMINED
                and finding.check in settings.checks
                and is_chosen(finding, settings)
            ):
                yield finding, own.target


def in_order(
    stored: Sequence[Finding], live_target: LiveTarget, settings: Settings, rng: Generator
) -> list[Finding]:
    """What may have regressed comes first. A timed run shuffles the rest, so none is always missed."""
    own = list(_runnable(stored, live_target, settings))
    if settings.max_cases is None:
        rng.shuffle(own)
    return sorted(own, key=lambda finding: not finding.must_pass(live_target.version))


def is_chosen(finding: Finding, settings: Settings) -> bool:
    case = finding.case
    return case.calls[-1].op in settings.ops and catalogue.op_of(case).dtype_of(case.args) in settings.dtypes


def replayed(
    finding: Finding, live_target: LiveTarget, executor: Executor, is_late: Callable[[], bool]
) -> tuple[EntryReplayed, Result | None]:
    """With the failure, if it is not the one that is recorded."""
    case, target = finding.case, live_target.target
    signature = finding.identity.signature
    if finding.sequence == ALONE:
        result = executor.examine(case, target)
    else:
        result = sequences.run(executor, case, target, finding.sequence, signature, is_late)[0]
    if result.signature == signature or (finding.sequence != ALONE and sequences.is_like(result, signature)):
        return EntryReplayed(finding, target, "failed"), None
    if finding.sequence != ALONE and is_late():
        return EntryReplayed(finding, target, "late"), None
    was_tried = finding.check in executor.checks and (case.probe != HUGE or result.outcome.other)
    passes = (
        was_tried and result.verdict.status == "passed" and not (result.verdict.reason or result.base_result)
    )
    if passes and not case.probe:
        # Uninitialised memory may have held the right values.
        passes = not executor.examine(replace(case, probe=DETERMINISM), target).verdict.failure
    if reads_stray_memory(finding):
        return EntryReplayed(finding, target, "other"), None
    return EntryReplayed(
        finding, target, "passed" if passes else "other"
    ), result if result.verdict.failure else None
