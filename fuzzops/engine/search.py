"""A job's search: chooses the next batch of new cases, runs it, and hands its failures to triage."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED
from fuzzops.core.case import Case
from fuzzops.core.finding import GRAPHS, Finding
from fuzzops.core.probes import HUGE
from fuzzops.core.target import Target
from fuzzops.engine.settings import MOST_NODES, Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.compiled_shapes import CompiledShapesSource, has_own_batches
from fuzzops.generate.coverage import Records
from fuzzops.generate.crash_throttle import CrashThrottle
from fuzzops.generate.eager import Batch, EagerSource
from fuzzops.generate.large import MILLIONS
from fuzzops.generate.pacing import Shares
from fuzzops.generate.programs import ProgramSource
from fuzzops.generate.workload import WorkloadSource
from fuzzops.generate.workload_mutants import Mutator
from fuzzops.triage.buckets import USUAL_WAIT
from fuzzops.triage.triage import Triage

# Of the time for eager cases of the usual size.
_LARGE_SHARE = 0.5
_LARGE_TURNS = 8
_IDLE_BATCHES = 50
_FEW_OPS = 32
# For the targets with batches of their own. No job has this number.
_OWN_STREAM = 2**31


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
        self._throttle = CrashThrottle(rng)
        self._eager_source = EagerSource(settings, rng, records)
        own_rng = np.random.default_rng([settings.seed, *settings.stream, _OWN_STREAM])
        self._compiled_shapes = CompiledShapesSource(settings, own_rng, records)
        self._sources = Shares[EagerSource | ProgramSource]()
        self._prepared: dict[EagerSource, Batch] = {}
        """The batches that were made while the last ones ran."""
        self._subjects: list[LiveTarget] = []
        """Those that a workload runs on."""
        self._workload_source, self._mutator = workload_source, Mutator(settings, executor)
        self._timed = settings.max_cases is None
        self.cases_left = settings.max_cases or sys.maxsize
        self._room = 0
        self._by_size = dict.fromkeys(("", MILLIONS, HUGE), 0.0)
        """What the eager cases of each size have cost."""

    def add(self, live_target: LiveTarget) -> None:
        settings = self._settings
        if settings.has_workload:
            self._subjects.append(live_target)
            return
        nodes = settings.nodes or range(1, MOST_NODES + 1 if live_target.transforms else 2)
        if live_target.transforms and nodes.start == 1:
            self._sources.add(ProgramSource(live_target, settings, self._rng.spawn(1)[0], range(1, 2)))
        if nodes.stop > 2:
            graphs = range(max(nodes.start, 2), nodes.stop)
            self._sources.add(ProgramSource(live_target, settings, self._rng.spawn(1)[0], graphs))
        if not live_target.transforms and nodes.start == 1:
            eager_source = (
                self._compiled_shapes if has_own_batches(live_target, settings) else self._eager_source
            )
            eager_source.add(live_target)
            if eager_source.schedule:
                self._sources.add(eager_source)

    def learn(self, finding: Finding, is_new: bool) -> None:
        self._eager_source.learn(finding, is_new)
        self._compiled_shapes.learn(finding, is_new)

    def records(self) -> Records:
        return self._eager_source.records() | self._compiled_shapes.records()

    @property
    def has_work(self) -> bool:
        return bool(self._workload_source or self._mutator) if self._subjects else bool(self._sources)

    @property
    def has_reached_all(self) -> bool:
        return self._workload_source.has_reached_all and all(
            source.first_pass.is_over for source in self._sources
        )

    @property
    def has_slow_compiler(self) -> bool:
        return any(
            isinstance(source, ProgramSource) and source.live_target.is_slow for source in self._sources
        )

    def step(self, tally: Tally, has_room: bool, seconds_left: float) -> None:
        """One batch. `has_room` is for cases of over 2^31 elements, and `seconds_left` for a workload's."""
        if self._subjects:
            self._run_workload(tally, seconds_left) if self._workload_source else self._mutate(tally)
            return
        source, began = self._sources.next(), time.monotonic()
        in_first_pass = self._timed and not source.first_pass.is_over
        # A new interpreter takes seconds, in which many other ops could be reached.
        self._executor.cuts_short = in_first_pass
        try:
            if isinstance(source, ProgramSource):
                self._run_program_source(source, tally)
                targets, is_spent = 1, source.idle >= _IDLE_BATCHES
            else:
                self._run_eager(source, tally, has_room)
                targets, is_spent = source.targets, not source.schedule
        finally:
            self._executor.cuts_short = False
        self._sources.charge(source, time.monotonic() - began if self._timed else 1, targets, in_first_pass)
        if is_spent:
            self._sources.remove(source)

    def _begin(self, op: str = "") -> None:
        self._throttle.begin(self._triage.known(op))
        self._room = self.cases_left

    def _admits(self, case: Case, target: Target) -> bool:
        """Most of the cases that are known to kill a worker are held back."""
        admitted = self._room > 0 and self._throttle.admits(case, target)
        self._room -= admitted
        return admitted

    def _count(self, results: list[Result], tally: Tally) -> None:
        """The driver knows of the failures before anything else can go wrong."""
        self.cases_left = max(self.cases_left - len(results), 0)
        tally.record_all(results)
        tally.measure(result.case for result in results if self._settings.measured)
        self._triage.offer(results)
        if tally.count(None, "failed"):
            self._send(tally)
        for result in results:
            self._throttle.record(result)
        self._triage.check_recognised()
        if results:
            self._triage.replace_damaged_workers(results[0].case.op)

    def _size(self, has_room: bool) -> str:
        """Of the next eager batch. The large sizes wait until every op has been reached."""
        if not (self._settings.large and self.has_reached_all):
            return ""
        sizes = [MILLIONS, HUGE] if has_room and "variants" in self._settings.checks else [MILLIONS]
        is_due = sum(self._by_size[size] for size in sizes) < _LARGE_SHARE * self._by_size[""]
        return min(sizes, key=self._by_size.__getitem__) if is_due else ""

    def _made(self, eager_source: EagerSource, op: str, size: str = "") -> Batch:
        """After an error it has no cases, but is still the op's turn."""
        batch, began = Batch(op, eager_source.live_targets(op)), time.monotonic()
        with self._guarded(op):
            batch = eager_source.batch(op, batch.live_targets, size)
        batch.seconds = time.monotonic() - began
        return batch

    def _admitted(self, batch: Batch, tally: Tally) -> dict[Target, list[Case]]:
        """Asked only when the batch is to run, so that the latest findings count."""
        self._begin(batch.op)
        for target, case, reason in batch.left_out:
            tally.leave_out(target, case, reason)
        return batch.by_target(self._admits)

    def _run_eager(self, eager_source: EagerSource, tally: Tally, has_room: bool) -> None:
        if size := self._size(has_room):
            batch = self._made(eager_source, eager_source.schedule.any(self._rng), size)
        elif eager_source in self._prepared:
            batch = self._prepared.pop(eager_source)
        else:
            batch = self._made(eager_source, eager_source.next_op())
        op, results, began, for_next = batch.op, list[Result](), time.monotonic(), 0.0

        def prepare() -> None:
            nonlocal for_next
            if self._room and not size:
                self._prepared[eager_source] = self._made(eager_source, eager_source.next_op(running=op))
                for_next = self._prepared[eager_source].seconds

        with self._guarded(op):
            results = self._executor.examine_all(self._admitted(batch, tally), meanwhile=prepare)
            self._triage.age(op, 1)
            self._count(results, tally)
            if size:
                gc.collect()
                tally.sizes.update((target, size) for target in _judged_at(size, results))
            if eager_source.ops > _FEW_OPS or size:
                # The op's next batches are too far off to wait for.
                self._triage.age(op, USUAL_WAIT)
        novelty = 0.0
        with self._guarded(op):
            novelty = eager_source.record(batch, results)
        seconds = batch.seconds + time.monotonic() - began - for_next
        self._by_size[size] += seconds if self._timed else _LARGE_TURNS if size else 1
        if self._timed:
            waits = {
                live_target.target: self._executor.waits.pop(live_target.target, 0.0)
                for live_target in batch.live_targets
            }
            eager_source.schedule.charge_targets(op, seconds, waits)
        if not size:
            # A try on one target says nothing of the others, which would lose the op too.
            is_idle = not (results or eager_source.first_pass.missing(op))
            eager_source.schedule.charge(op, seconds if self._timed else len(results) + 1, novelty, is_idle)

    def _run_program_source(self, program_source: ProgramSource, tally: Tally) -> None:
        target, results = program_source.live_target.target, list[Result]()
        with self._guarded(GRAPHS if program_source.has_graphs else "programs"):
            self._begin()
            structures: dict[Case, int] = {}
            for number, cases in enumerate(program_source.batch(self.cases_left)):
                for case in cases:
                    if reason := program_source.live_target.adapter.gap(case):
                        tally.leave_out(target, case, reason)
                    elif self._admits(case, target):
                        structures[case] = number
            results = self._executor.examine_all({target: list(structures)})
            self._count(results, tally)
            judged = (
                result for result in results if result.verdict.status in DECIDED and result.case in structures
            )
            for result in {structures[result.case]: result for result in judged}.values():
                tally.record_program(result)
            self._triage.age(batches=USUAL_WAIT)
        program_source.record(results)

    def _run_workload(self, tally: Tally, seconds_left: float) -> None:
        """Calls grow to their full size only while that leaves time to shrink what they find."""
        with self._guarded(op := self._workload_source.next_op):
            self._count(self._workload_source.step(self._subjects, seconds_left), tally)
            self._triage.age(op)

    def _mutate(self, tally: Tally) -> None:
        with self._guarded(op := self._mutator.next_op):
            self._begin(op)
            results = self._executor.examine_all(
                self._mutator.batches(self._subjects, self._admits, tally.leave_out)
            )
            self._count(results, tally)
            self._triage.age(op, USUAL_WAIT)


def _judged_at(size: str, results: list[Result]) -> Iterator[Target]:
    for result in results:
        if result.verdict.status in DECIDED and (size != HUGE or result.outcome.other):
            yield result.target
