"""A job's search: runs the next batch of the source whose turn it is, and hands its failures to triage."""

import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.core.finding import Finding
from fuzzops.core.target import Target
from fuzzops.engine.settings import MOST_NODES, Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.compiled_shapes import CompiledShapesSource, has_own_batches
from fuzzops.generate.coverage import Records
from fuzzops.generate.crash_throttle import CrashThrottle
from fuzzops.generate.eager import EagerSource
from fuzzops.generate.large import LargeSource, SizeShares
from fuzzops.generate.pacing import Shares
from fuzzops.generate.programs import ProgramSource
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source
from fuzzops.generate.workload import WorkloadSource
from fuzzops.generate.workload_mutants import MutantSource
from fuzzops.triage.buckets import LONGEST_WAIT, USUAL_WAIT
from fuzzops.triage.triage import Triage

# Seeds the targets with batches of their own. No job has this number.
_OWN_STREAM = 2**31
# For how many batches one counts, as failures wait for others like them: for those that were waiting before
# it ran, and then for all. There is no use in waiting for batches that are far off.
_WAITED = {
    Recurrence.SOON: (1, 0),
    Recurrence.RARELY: (1, USUAL_WAIT),
    Recurrence.SLOWLY: (0, USUAL_WAIT),
    Recurrence.NEVER: (0, LONGEST_WAIT),
}


class Search:
    def __init__(
        self,
        settings: Settings,
        rng: np.random.Generator,
        records: Records,
        executor: Executor,
        triage: Triage,
        workload_source: WorkloadSource,
        guarded: Callable[[str], AbstractContextManager[None]],
        send: Callable[[Tally], None],
    ) -> None:
        """Within `guarded`, which takes an op, an error costs only the block."""
        self._settings, self._rng, self._executor, self._triage = settings, rng, executor, triage
        self._guarded, self._send = guarded, send
        self.cases_left = settings.max_cases or sys.maxsize
        self._throttle = CrashThrottle(rng)
        self._sources = Shares[Source]()
        self._eager_source = EagerSource(settings, rng, records)
        own_rng = np.random.default_rng([settings.seed, *settings.stream, _OWN_STREAM])
        self._compiled_shapes = CompiledShapesSource(settings, own_rng, records)
        sizes = SizeShares(settings)
        self._with_large = {
            source: LargeSource(source, sizes, settings, rng)
            for source in (self._eager_source, self._compiled_shapes)
        }
        self._workload_source, self._mutant_source = workload_source, MutantSource(settings, executor)

    def add(self, live_target: LiveTarget) -> None:
        """Give a target to the sources that suit it."""
        settings = self._settings
        if settings.has_workload:
            self._workload_source.live_targets.append(live_target)
            self._mutant_source.live_targets.append(live_target)
            for rank, source in enumerate((self._workload_source, self._mutant_source)):
                if source.has_work:
                    self._sources.add(source, rank)
            return
        nodes = settings.nodes or range(1, MOST_NODES + 1 if live_target.transforms else 2)
        if live_target.transforms and nodes.start == 1:
            self._sources.add(ProgramSource(live_target, settings, self._rng.spawn(1)[0], range(1, 2)))
        if nodes.stop > 2:
            graphs = range(max(nodes.start, 2), nodes.stop)
            self._sources.add(ProgramSource(live_target, settings, self._rng.spawn(1)[0], graphs))
        if not live_target.transforms and nodes.start == 1:
            eager = self._compiled_shapes if has_own_batches(live_target, settings) else self._eager_source
            eager.add(live_target)
            if eager.has_work:
                self._sources.add(self._with_large[eager] if settings.large else eager)

    def learn(self, finding: Finding) -> None:
        self._eager_source.learn(finding)
        self._compiled_shapes.learn(finding)

    def records(self) -> Records:
        return self._eager_source.records() | self._compiled_shapes.records()

    @property
    def has_work(self) -> bool:
        return bool(self._sources)

    @property
    def has_reached_all(self) -> bool:
        return all(source.has_reached_all for source in self._sources)

    @property
    def has_slow_compiler(self) -> bool:
        return any(source.has_slow_compiler for source in self._sources)

    def step(self, tally: Tally, has_room: bool, seconds_left: float) -> None:
        """One batch. `has_room` is for cases of over 2^31 elements, and `seconds_left` for a workload's."""
        source, began, is_timed = self._sources.next(), time.monotonic(), self._settings.is_timed
        in_first_pass = is_timed and not source.has_reached_all
        # A new interpreter takes seconds, in which many other ops could be reached.
        self._executor.cuts_short = in_first_pass and not source.runs_every_case
        try:
            allowance = Allowance(self.cases_left, seconds_left, has_room, self.has_reached_all)
            self._run_batch(source, allowance, tally)
        finally:
            self._executor.cuts_short = False
        self._sources.charge(
            source, time.monotonic() - began if is_timed else 1, source.targets, in_first_pass
        )
        if not source.has_work:
            self._sources.remove(source)

    def _run_batch(self, source: Source, allowance: Allowance, tally: Tally) -> None:
        """Make, admit, run and count a batch, offer its failures to triage, and tell the source."""
        batch, results = source.next_batch(allowance), list[Result]()
        name, began = batch.op or batch.name, time.monotonic() - (batch.seconds or 0.0)

        def fill_next() -> None:
            nonlocal began
            if sum(map(len, admitted.values())) < self.cases_left and (
                following := source.batch_after(batch)
            ):
                with self._guarded(following.op or following.name):
                    _fill(source, following, allowance)
                began += following.seconds or 0.0

        with self._guarded(name):
            with source.around_batch():
                if batch.seconds is None:
                    _fill(source, batch, allowance)
                admitted = self._admitted(source, batch, tally)
                results = source.review(batch, self._executor.examine_all(admitted, meanwhile=fill_next))
            self._count(batch, results, tally)
        waits = {
            live_target.target: self._executor.waits.pop(live_target.target, 0.0)
            for live_target in batch.live_targets
        }
        with self._guarded(name):
            source.record(batch, results, Cost(time.monotonic() - began, waits))

    def _admitted(self, source: Source, batch: Batch, tally: Tally) -> dict[Target, list[Case]]:
        """Most of the cases that are known to kill a worker are held back, by the latest findings."""
        for left_out in batch.left_out:
            tally.leave_out(left_out.target, left_out.case, left_out.reason)
        self._throttle.begin(self._triage.known(batch.op))
        admitted: dict[Target, list[Case]] = {live_target.target: [] for live_target in batch.live_targets}
        room = self.cases_left
        for case, target in batch.runs:
            if source.runs_every_case or (room > 0 and self._throttle.admits(case, target)):
                admitted[target].append(case)
                room -= 1
        return admitted

    def _count(self, batch: Batch, results: list[Result], tally: Tally) -> None:
        """The driver knows of the failures before anything else can go wrong."""
        waited_before, waited_after = _WAITED[batch.recurrence]
        self._triage.age(batch.op, waited_before)
        self.cases_left = max(self.cases_left - len(results), 0)
        tally.record_batch(batch, results)
        if self._settings.measured:
            tally.measure(result.case for result in results)
        self._triage.offer(results)
        if tally.count(None, "failed"):
            self._send(tally)
        for result in results:
            self._throttle.record(result)
        self._triage.check_recognised()
        if results:
            self._triage.replace_damaged_workers(results[0].case.op)
        self._triage.age(batch.op, waited_after)


def _fill(source: Source, batch: Batch, allowance: Allowance) -> None:
    began = time.monotonic()
    try:
        source.fill(batch, allowance)
    finally:
        batch.seconds = time.monotonic() - began
