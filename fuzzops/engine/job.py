"""A job: a process that generates and judges cases, with workers of its own.

With `max_cases` no decision here reads the clock, so a seed repeats a run exactly.
"""

import gc
import math
import queue
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzops.case import Case
from fuzzops.engine import recall
from fuzzops.engine.docket import USUAL_WAIT
from fuzzops.engine.enlarging import MILLIONS
from fuzzops.engine.events import (
    ACTIVITIES,
    Aborted,
    Found,
    InternalError,
    Learnt,
    Notice,
    Recalled,
    Recognised,
    Resolved,
    Tally,
)
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.explorer import Explorer
from fuzzops.engine.lanes import Lane
from fuzzops.engine.mutation import Mutator
from fuzzops.engine.rationing import Rationing
from fuzzops.engine.rehearsal import Rehearsal
from fuzzops.engine.result import Result
from fuzzops.engine.settings import MOST_NODES, Settings
from fuzzops.engine.triage import Triage
from fuzzops.errors import FuzzopsError
from fuzzops.finding import GRAPHS, MARKS, UNEXAMINED, Finding
from fuzzops.guidance.coverage import Records
from fuzzops.oracles.expectation import SlowReference
from fuzzops.oracles.verdict import DECIDED
from fuzzops.probes import HUGE
from fuzzops.target import Target
from fuzzops.workers.channel import Channel
from fuzzops.workers.client import Interrupted
from fuzzops.workers.station import Station

# Seconds past the deadline until shrinking stops, and until waiting for a worker does.
_SHRINKING_GRACE, LAST_GRACE = 1.5, 3.0
# Of the budget: until when findings are replayed, triage waits for targets, and new cases come first.
_REPLAY_SHARE, _STARTING_SHARE, _SEARCH_SHARE = 0.25, 0.4, 0.75
# Until when the unexamined entries of earlier runs come before any new case.
_RESUMING_SHARE = 0.6
# Of the time for new cases.
_SAMPLES_SHARE, _LARGE_SHARE = 0.05, 0.5
_LARGE_TURNS = 8
_IDLE_BATCHES = 50
_FEW_OPS = 32


class Inheritance(NamedTuple):
    """What earlier runs have left."""

    findings: Sequence[Finding]
    records: Records


@dataclass(frozen=True)
class Order:
    """One job's share of a run."""

    settings: Settings
    number: int
    jobs: int
    stations: Sequence[Station]
    """Those that are up. More may follow."""
    inherited: Inheritance
    deadline: float
    """On the monotonic clock, which all processes of a machine share."""


class Job:
    def __init__(self, order: Order, driver: Channel) -> None:
        self._order, self._settings, self._driver = order, order.settings, driver
        self._told: set[object] = set()
        self._start, self.deadline = time.monotonic(), order.deadline
        self.news: queue.SimpleQueue[Finding | Station | None] = queue.SimpleQueue()
        self._rng = np.random.default_rng([self._settings.seed, *self._settings.stream])
        self._rationing = Rationing(self._rng)
        checks = self._settings.checks
        self._examiner = Examiner((), checks, lambda: self._past(LAST_GRACE), self.warn, self._tell_error)
        self._triage = Triage(
            self._examiner, self._tell, lambda: self._past(_SHRINKING_GRACE), self._settings
        )
        self._explorer = Explorer(self._settings, self._rng, order.inherited.records)
        for finding in order.inherited.findings:
            self._explorer.learn(finding, False)
        self._timed = self._settings.max_cases is None
        self._cases_left = self._settings.max_cases or sys.maxsize
        self._seconds = dict.fromkeys(ACTIVITIES, 0.0)
        self._room, self._complete = 0, False
        self._lanes: list[Lane] = []
        self._subjects: list[Station] = []
        """Those that a workload runs on."""
        self._eager_share = 0.0
        self._rehearsal = Rehearsal(self._settings, self._examiner, driver.send, order.jobs)
        self._mutator = Mutator(self._settings, self._examiner)
        self._by_size = dict.fromkeys(("", MILLIONS, HUGE), 0.0)
        """What the eager cases of each size have cost."""

    def _tell(self, event: Found | Recognised | Resolved) -> None:
        self._driver.send(event)
        if isinstance(event, Found):
            self._explorer.learn(event.finding, True)

    def warn(self, topic: str, text: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._driver.send(Notice(text, topic))

    def _tell_error(self, op: str, error: Exception) -> None:
        if (key := (op, type(error), str(error)[:40])) not in self._told:
            self._told.add(key)
            self._driver.send(InternalError.of(op, error))

    def _send(self, tally: Tally) -> None:
        """The counts of a batch and the account of its failures travel as one, or not at all."""
        self._triage.ledger.write_to(tally)
        self._driver.send(tally)
        vars(tally).update(vars(Tally()))
        if self._triage.ledger.describe():
            self._send(tally)

    @contextmanager
    def _timing(self, activity: str) -> Iterator[Tally]:
        """The tally is sent afterwards."""
        tally, began = Tally(), time.monotonic()
        try:
            yield tally
        finally:
            seconds = time.monotonic() - began
            self._seconds[activity] += seconds
            tally.microseconds[activity] = round(seconds * 1e6)
            self._send(tally)

    def _past(self, grace: float = 0.0) -> bool:
        return time.monotonic() > self.deadline + grace

    def _share_used(self) -> float:
        return (time.monotonic() - self._start) / max(self.deadline - self._start, 1e-9)

    @contextmanager
    def _guarded(self, op: str = "") -> Iterator[None]:
        """Without an op, an error is that of the failure which triage is at."""
        try:
            yield
        except (Interrupted, FuzzopsError):
            raise
        except SlowReference:
            pass
        except Exception as error:
            self._tell_error(op or self._triage.op, error)

    def _join(self, station: Station) -> None:
        """Take on a target, and learn its stored findings. One that does not fail here explains nothing."""
        station = station.seated(self._order.number, self._order.jobs, self._settings.large)
        self._examiner.add(station)
        if station.is_baseline:
            return
        if self._settings.has_workload:
            self._subjects.append(station)
        else:
            self._explore(station)
        with self._timing("replay"):
            self._replay(station)
        self._resume(station)

    def _explore(self, station: Station) -> None:
        nodes = self._settings.nodes or range(1, MOST_NODES + 1 if station.transforms else 2)
        if station.transforms and nodes.start == 1:
            self._add_lane(station, range(1, 2))
        if nodes.stop > 2:
            self._add_lane(station, range(max(nodes.start, 2), nodes.stop))
        if not station.transforms and nodes.start == 1:
            self._explorer.add(station)

    def _add_lane(self, station: Station, nodes: range) -> None:
        lane = Lane(station, self._settings, self._rng.spawn(1)[0], nodes)
        lane.seconds = min((each.seconds for each in self._lanes), default=0.0)
        self._lanes.append(lane)

    def _replay(self, station: Station) -> None:
        settings, stored, others = self._settings, self._order.inherited.findings, list[Result]()

        def is_late() -> bool:
            return self._timed and self._share_used() > _REPLAY_SHARE

        for finding in recall.of_witnesses(stored, station, settings):
            self._triage.learn(finding)
        for finding in recall.in_order(stored, station, settings, self._rng):
            if finding.evidence == UNEXAMINED:
                continue
            is_ours = recall.is_chosen(finding, settings)
            recalled = Recalled(finding, station.target, "late")
            if is_ours and not is_late() and (finding.case.probe != HUGE or self._has_room):
                with self._guarded(finding.case.calls[-1].op):
                    recalled, failure = recall.replayed(finding, station, self._examiner, is_late)
                    others += [failure] if failure else []
            # Past the replay's share of the time, an entry is taken on trust. So is another job's.
            is_trusted = recalled.outcome == "late" and not finding.must_pass(station.version)
            # One that has passed explains nothing, unless it is known to pass at times.
            if is_trusted or recalled.outcome == "failed" or finding.identity.trigger & MARKS:
                self._triage.learn(finding)
            if recalled.outcome == "failed":
                self._driver.send(Recognised(finding, station.target))
            if is_ours:
                self._driver.send(recalled)
            self._triage.replace_damaged_workers(finding.op)
        for failure in others:
            with self._guarded(failure.case.calls[-1].op):
                self._triage.take_up(failure)

    def _resume(self, station: Station) -> None:
        """Examine what earlier runs had no time for."""
        for entry, target in recall.unexamined(self._order.inherited.findings, station, self._settings):
            is_late = self._timed and self._share_used() > _RESUMING_SHARE and self._seconds["triage"] > 0
            if is_late or (entry.case.probe == HUGE and not self._has_room):
                self._driver.send(Recalled(entry, target, "late"))
                continue
            with self._timing("triage"), self._guarded(entry.case.calls[-1].op):
                self._triage.resume(entry, target)
            while self._triage.has_entries and self._triage.has_failures:
                self._examine_next()

    def _examine_next(self) -> None:
        with self._timing("triage"), self._guarded():
            self._triage.step()
            self._triage.replace_damaged_workers(self._triage.op)

    @property
    def _has_room(self) -> bool:
        """Whether it is this job's part to run cases of over 2^31 elements. One does, or one for each GPU."""
        places = max((len(each.gpus) for each in self._order.stations if each.is_on_gpu), default=1)
        only_gpus = all(crew.station.is_on_gpu for crew in self._examiner.crews.values())
        return self._settings.large and self._order.number < (places if only_gpus else 1)

    @property
    def _has_work(self) -> bool:
        if self._subjects:
            return bool(self._rehearsal or self._mutator)
        return bool(self._explorer.schedule or self._lanes)

    def _read_news(self) -> None:
        """With nothing to fuzz, wait for the targets that are still starting."""
        while not self.news.empty() or not (self._has_work or self._complete or self._past()):
            with suppress(queue.Empty):
                news = self.news.get(timeout=0.1)
                if isinstance(news, Finding):
                    self._triage.learn(news)
                    self._explorer.learn(news, False)
                elif isinstance(news, Station):
                    self._join(news)
                else:
                    self._complete = True

    def _size(self) -> str:
        """Of the next eager batch. The large sizes wait until every op has been reached."""
        sizes = [MILLIONS, *[HUGE] * (self._has_room and "variants" in self._settings.checks)]
        size = min(sizes, key=self._by_size.__getitem__)
        is_due = sum(self._by_size[each] for each in sizes) < _LARGE_SHARE * self._by_size[""]
        return size if self._settings.large and is_due and self._explorer.schedule.has_reached_all else ""

    def _admits(self, case: Case, target: Target) -> bool:
        """Most of the cases that are known to kill a worker are held back."""
        admitted = self._room > 0 and self._rationing.admits(case, target)
        self._room -= admitted
        return admitted

    def _count(self, results: list[Result], tally: Tally) -> None:
        """The driver knows of the failures before anything else can go wrong."""
        self._cases_left = max(self._cases_left - len(results), 0)
        tally.record_all(results)
        tally.measure(each.case for each in results if self._settings.measured)
        self._triage.offer(results)
        if tally.count(None, "failed"):
            self._send(tally)
        for result in results:
            self._rationing.record(result)
        self._triage.check_recognised()
        if results:
            self._triage.replace_damaged_workers(results[0].case.op)

    def _fuzz(self, tally: Tally) -> None:
        explorer, size, began = self._explorer, self._size(), time.monotonic()
        op = explorer.schedule.any(self._rng) if size else explorer.schedule.next()
        stations, results, novelty = explorer.stations(op), list[Result](), 0.0
        with self._guarded(op):
            self._rationing.begin(self._triage.known(op))
            self._room = self._cases_left
            cases = explorer.large_cases(op, stations, size == HUGE) if size else explorer.cases(op, stations)
            results = self._examiner.examine_all(explorer.batches(cases, stations, self._admits, tally))
            self._triage.ripen(op, 1)
            self._count(results, tally)
            judged = (each for each in results if size and each.verdict.status in DECIDED)
            if size:
                gc.collect()
            tally.sizes.update((each.target, size) for each in judged if size != HUGE or each.outcome.other)
            novelty = explorer.record(op, results)
            if explorer.ops > _FEW_OPS or size:
                # The op's next batches are too far off to wait for.
                self._triage.ripen(op, USUAL_WAIT)
        seconds = time.monotonic() - began
        self._eager_share += (seconds if self._timed else 1) / explorer.targets
        self._by_size[size] += seconds if self._timed else _LARGE_TURNS if size else 1
        if self._timed:
            waits = {each.target: self._examiner.waits.pop(each.target, 0.0) for each in stations}
            explorer.schedule.charge_targets(op, seconds, waits)
        if not size:
            cost = seconds if self._timed else len(results) + 1
            explorer.schedule.charge(op, cost, novelty, not results)

    def _fuzz_lane(self, lane: Lane, tally: Tally) -> None:
        began, target = time.monotonic(), lane.station.target
        lane.idle += 1
        with self._guarded(GRAPHS if lane.has_graphs else "programs"):
            self._rationing.begin(self._triage.known())
            self._room = self._cases_left
            structures: dict[Case, int] = {}
            for number, cases in enumerate(lane.batch(self._cases_left)):
                for case in cases:
                    if reason := lane.station.adapter.gap(case):
                        tally.leave_out(target, case, reason)
                    elif self._admits(case, target):
                        structures[case] = number
            results = self._examiner.examine_all({target: list(structures)})
            self._count(results, tally)
            judged = (each for each in results if each.verdict.status in DECIDED)
            for result in {
                structures[each.case]: each for each in judged if each.case in structures
            }.values():
                tally.record_program(result)
            if results:
                lane.idle = 0
            self._triage.ripen(batches=USUAL_WAIT)
        lane.seconds += time.monotonic() - began if self._timed else 1
        if lane.idle >= _IDLE_BATCHES:
            self._lanes.remove(lane)

    def _rehearse(self, tally: Tally) -> None:
        """Calls grow to their full size only while that leaves time to shrink what they find."""
        end = self._start + _SEARCH_SHARE * (self.deadline - self._start) if self._timed else math.inf
        with self._guarded(op := self._rehearsal.next_op):
            results = self._rehearsal.step(self._subjects, end - time.monotonic())
            self._count(results, tally)
            self._triage.ripen(op)

    def _mutate(self, tally: Tally) -> None:
        with self._guarded(op := self._mutator.next_op):
            self._rationing.begin(self._triage.known(op))
            self._room = self._cases_left
            results = self._examiner.examine_all(self._mutator.batches(self._subjects, self._admits, tally))
            self._count(results, tally)
            self._triage.ripen(op, USUAL_WAIT)

    def _fuzz_next(self) -> None:
        """Each lane gets as much time as each eager target."""
        lane = min(self._lanes, key=lambda each: each.seconds, default=None)
        with self._timing("cases") as tally:
            if self._subjects:
                (self._rehearse if self._rehearsal else self._mutate)(tally)
            elif lane and (not self._explorer.schedule or lane.seconds < self._eager_share):
                self._fuzz_lane(lane, tally)
            else:
                self._fuzz(tally)

    def _triage_is_due(self) -> bool:
        """Every op is reached first. Then new failures get up to two thirds of the time and all of the
        end, and samples of known ones a twentieth."""
        if not (self._cases_left and self._has_work) or (self._timed and self._share_used() > _SEARCH_SHARE):
            self._triage.ripen()
        failures, samples = self._triage.has_failures, self._triage.has_samples
        if not (self._timed and self._has_work):
            return failures or samples
        if self._share_used() > _SEARCH_SHARE and failures:
            return True
        if not self._complete and self._share_used() < _STARTING_SHARE:
            return False  # A finding should say what the targets that are still starting return.
        # Under a slow compiler, shrinking could take all of the time that it is given.
        share = 1 if any(lane.station.is_slow for lane in self._lanes) else 2
        allowance = share if failures else _SAMPLES_SHARE if samples and not self._past() else 0
        is_due = self._seconds["triage"] < allowance * self._seconds["cases"]
        return is_due and self._explorer.schedule.has_reached_all and self._rehearsal.has_reached_all

    def run(self) -> None:
        with suppress(Interrupted):
            for station in self._order.stations:
                self._join(station)
            while not self._past(_SHRINKING_GRACE / 2):
                self._read_news()
                if self._triage_is_due():
                    self._examine_next()
                elif self._cases_left and self._has_work and not self._past():
                    self._fuzz_next()
                else:
                    break
        with self._timing("triage"), self._guarded():
            self._triage.abandon()
        for target, crew in self._examiner.crews.items():
            # A compiler that happens to be at work is no hang, unless it has taken most of the run.
            if crew.compiling_seconds > (time.monotonic() - self._start) / 2:
                self._driver.send(
                    Aborted(f"{target} was compiling for most of the run. Give it a larger budget")
                )
        self._driver.send(Learnt(self._explorer.records()))
        self._examiner.close()
