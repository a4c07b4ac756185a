"""The replay at the start of a run, from which triage learns which stored findings still fail."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core.finding import MARKS, UNEXAMINED, Finding
from fuzzops.core.probes import HUGE
from fuzzops.engine.events import EntryReplayed, Recognised
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.replay import selection
from fuzzops.replay.entry import is_another_failure, replay_entry
from fuzzops.replay.verdict import AS_RECORDED, LATE
from fuzzops.triage.triage import Triage


@dataclass(frozen=True)
class ReplayInRun:
    settings: Settings
    executor: Executor
    triage: Triage
    emit: Callable[[EntryReplayed | Recognised], None]
    guarded: Callable[[str], AbstractContextManager[None]]
    """Reports an error of ours with that op, and lets the run go on."""

    def run(
        self,
        stored: Sequence[Finding],
        live_target: LiveTarget,
        rng: np.random.Generator,
        is_late: Callable[[], bool],
        has_room: bool,
    ) -> None:
        """`has_room` says whether cases of over 2^31 elements are this job's to run."""
        settings, triage, target = self.settings, self.triage, live_target.target
        gone, failing, others = set(), [], list[Result]()
        for finding in selection.of_base_modes(stored, live_target, settings):
            triage.learn(finding)
        for finding in selection.in_order(stored, live_target, settings, rng):
            if finding.evidence == UNEXAMINED:
                continue
            is_ours = selection.is_chosen(finding, settings)
            verdict = LATE
            if is_ours and not is_late() and (finding.case.probe != HUGE or has_room):
                with self.guarded(finding.case.calls[-1].op):
                    verdict, result = replay_entry(finding, live_target, self.executor, is_late=is_late)
                    if is_another_failure(finding, result):
                        others.append(result)
            # Past the replay's share of the time, an entry is taken on trust. So is another job's.
            is_trusted = verdict == LATE and not finding.must_pass(live_target.version)
            # One that has passed explains nothing, unless it is known to pass at times.
            if is_trusted or verdict.status in AS_RECORDED or finding.identity.trigger & MARKS:
                triage.learn(finding)
            else:
                gone.add(finding.id)
            if verdict.status in AS_RECORDED:
                self.emit(Recognised(finding, target))
                failing.append(finding)
            if is_ours:
                self.emit(EntryReplayed(finding, target, verdict))
            triage.replace_damaged_workers(finding.op)
        for finding in selection.with_counted(stored, live_target):
            if finding.id not in gone:
                triage.learn_counted(finding)
        for finding in takewhile(lambda _: not is_late(), failing):
            with self.guarded(finding.op):
                triage.check_spared(finding, target)
        for failure in others:
            with self.guarded(failure.case.calls[-1].op):
                triage.take_up(failure)
