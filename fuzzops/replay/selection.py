"""Which stored findings a target gets at the start of a run, and in what order."""

from collections.abc import Iterator, Sequence

from numpy.random import Generator

from fuzzops.core import catalogue
from fuzzops.core.finding import UNEXAMINED, Finding
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings
from fuzzops.execute import mode_blame
from fuzzops.execute.live_target import LiveTarget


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


def with_counted(stored: Sequence[Finding], live_target: LiveTarget) -> Iterator[Finding]:
    """Whatever their own ops, since their members may be of the run's."""
    for finding in stored:
        is_own = finding.counted and finding.target.kind == live_target.target.kind
        if is_own and not finding.must_pass(live_target.version):
            yield finding


def unplaced(stored: Sequence[Finding], live_target: LiveTarget, settings: Settings) -> list[Finding]:
    """Those that no run has compared with the groups, the oldest first."""
    own = (finding for finding in _runnable(stored, live_target, settings) if is_chosen(finding, settings))
    waiting = (finding for finding in own if not finding.placed_by and finding.evidence != UNEXAMINED)
    return sorted(waiting, key=lambda finding: (finding.found, finding.id))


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
