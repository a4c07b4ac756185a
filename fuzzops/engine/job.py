"""A job: a process that generates and judges cases, with workers of its own.

With `max_cases` no decision here reads the clock, so a seed repeats a run exactly.
"""

import gc
import os
import queue
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from fuzzops import catalogue
from fuzzops.case import Case
from fuzzops.engine import attribution
from fuzzops.engine.docket import USUAL_WAIT
from fuzzops.engine.events import GRAPHS, Aborted, Dropped, InternalError, Recognised, Tally
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.generation import Generator
from fuzzops.engine.lanes import Lane
from fuzzops.engine.probing import with_probes, with_strided_upstreams
from fuzzops.engine.rationing import Rationing
from fuzzops.engine.settings import MOST_NODES, Settings
from fuzzops.engine.triage import Triage
from fuzzops.errors import FuzzopsError
from fuzzops.finding import Complaint, Finding
from fuzzops.limits import Limits
from fuzzops.oracles.symptoms import HANG
from fuzzops.sources import explained
from fuzzops.target import Target
from fuzzops.workers.channel import Channel
from fuzzops.workers.client import Interrupted
from fuzzops.workers.patience import HANG_SECONDS
from fuzzops.workers.station import Station

# Seconds past the deadline until shrinking stops, and until waiting for a worker does.
_SHRINKING_GRACE, LAST_GRACE = 1.5, 3.0
_STRUCTURES_PER_BATCH = 4
# A hang, or the start of an interpreter, must not use up the whole share of its op.
_MOST_CHARGED_SECONDS = 0.5
_REPLAY_SHARE = 0.25
_IDLE_BATCHES = 50
_FEW_OPS = 32


@dataclass(frozen=True)
class Order:
    """One job's share of a run."""

    settings: Settings
    number: int
    stations: Sequence[Station]
    """Those that are up. More may follow."""
    findings: Sequence[Finding]
    deadline: float
    """On the monotonic clock, which all processes of a machine share."""


class Job:
    def __init__(self, order: Order, driver: Channel) -> None:
        self._order, self._settings, self._driver = order, order.settings, driver
        self._start, self.deadline = time.monotonic(), order.deadline
        self.news: queue.SimpleQueue[Finding | Station | None] = queue.SimpleQueue()
        self._rng = np.random.default_rng([self._settings.seed, order.number])
        self._rationing = Rationing(self._rng)
        checks = self._settings.checks
        self._examiner = Examiner((), checks, lambda: self._past(LAST_GRACE))
        self._triage = Triage(
            self._examiner, driver.send, lambda: self._past(_SHRINKING_GRACE), self._settings.corpus
        )
        self._backward = (
            1.0 if checks == ("gradient",) else 0.5 if "gradient" in checks or "forward" not in checks else 0
        )
        self._streams = {
            op: self._rng.spawn(1)[0] for op in self._rng.permutation(self._settings.ops).tolist()
        }
        self._generators: dict[str, dict[Limits, Generator]] = {}
        self._timed = self._settings.max_cases is None
        self._cases_left = self._settings.max_cases or sys.maxsize
        self._spent: dict[str, float] = {}
        self._fuzzing_seconds = 0.0
        self._idle: dict[str, int] = {}
        self._complete = False
        self._lanes: list[Lane] = []
        self._eager_targets, self._eager_share = 0, 0.0

    def _past(self, grace: float = 0.0) -> bool:
        return time.monotonic() > self.deadline + grace

    def _share_used(self) -> float:
        return (time.monotonic() - self._start) / max(self.deadline - self._start, 1e-9)

    @contextmanager
    def _guarded(self, op: str) -> Iterator[None]:
        try:
            yield
        except Interrupted as interruption:
            stall, half = interruption.stall, (time.monotonic() - self._start) / 2
            # A compiler that happens to be at work is no hang, unless it has taken most of the run.
            if stall and (stall.silent_seconds >= HANG_SECONDS or stall.compiling_seconds > half):
                complaint = Complaint(stall.op, stall.target.kind, "forward", HANG)
                self._driver.send(Dropped(complaint, "not examined in time"))
            raise
        except (FuzzopsError, BrokenPipeError):
            raise
        except Exception as error:
            file = catalogue.ops()[op].file if catalogue.sources([op]) else ""
            cause = explained(error, file).removeprefix("Invalid: ")
            self._driver.send(InternalError(op, traceback.format_exc(), cause))

    def _join(self, station: Station) -> None:
        """Take on a target, and learn its stored findings. One that does not fail here explains nothing."""
        self._examiner.add(station)
        if station.is_baseline:
            return
        nodes = self._settings.nodes or range(1, MOST_NODES + 1 if station.transforms else 2)
        if station.transforms and nodes.start == 1:
            self._add_lane(station, range(1, 2))
        if nodes.stop > 2:
            self._add_lane(station, range(max(nodes.start, 2), nodes.stop))
        if not station.transforms and nodes.start == 1:
            self._add_generators(station)
        witnesses = [each.target.kind for each in attribution.witnesses(station)]
        for finding in self._order.findings:
            if finding.target.kind == station.target.kind:
                self._recall(finding, station)
            elif finding.target.kind in witnesses and not finding.must_pass(station.version):
                self._triage.learn(finding)

    def _add_lane(self, station: Station, nodes: range) -> None:
        lane = Lane(station, self._settings, self._rng.spawn(1)[0], self._backward, nodes)
        lane.seconds = min((each.seconds for each in self._lanes), default=0.0)
        self._lanes.append(lane)

    def _add_generators(self, station: Station) -> None:
        for op, rng in self._streams.items():
            if op in station.adapter.spellings and station.limits not in self._generators.setdefault(op, {}):
                generator = Generator(
                    catalogue.ops()[op], self._settings.dtypes, rng, self._backward, station.limits
                )
                self._generators[op][station.limits] = generator
        self._spent = {op: 0.0 for op in self._streams if op in self._generators}
        self._idle = dict.fromkeys(self._spent, 0)
        self._eager_targets += 1

    def _recall(self, finding: Finding, station: Station) -> None:
        case = finding.case
        if not all(call.op in station.adapter.spellings for call in case.calls):
            return
        is_ours = (
            case.calls[-1].op in self._streams
            and catalogue.op_of(case).dtype_of(case.args) in self._settings.dtypes
        )
        # Past the replay's share of the time, an entry is taken on trust. So is another job's.
        if not is_ours or (self._timed and self._share_used() > _REPLAY_SHARE):
            if not finding.must_pass(station.version):
                self._triage.learn(finding)
            return
        with self._guarded(case.calls[-1].op):
            if self._examiner.examine(case, station.target).complaint == finding.identity.complaint:
                self._triage.learn(finding)
                self._driver.send(Recognised(finding, station.target))

    @property
    def _has_work(self) -> bool:
        return bool(self._spent or self._lanes)

    def _read_news(self) -> None:
        """With nothing to fuzz, wait for the targets that are still starting."""
        while not self.news.empty() or not (self._has_work or self._complete or self._past()):
            with suppress(queue.Empty):
                news = self.news.get(timeout=0.1)
                if isinstance(news, Finding):
                    self._triage.learn(news)
                elif isinstance(news, Station):
                    self._join(news)
                else:
                    self._complete = True

    def _batches(self, op: str, cases: Sequence[Case], tally: Tally) -> dict[Target, list[Case]]:
        """Each target's cases, less those that it cannot run and most of those that are known to kill it."""
        self._rationing.begin(finding for finding in self._triage.known() if finding.op == op)
        batches: dict[Target, list[Case]] = {each.target: [] for each in self._examiner.subjects(op)}
        room = self._cases_left
        for case in cases:
            for target, batch in batches.items():
                if reason := self._examiner.adapters[target].gap(case):
                    tally.leave_out(target, case, reason)
                elif room and self._rationing.admits(case, target):
                    batch.append(case)
                    room -= 1
        return batches

    def _cases(self, op: str) -> list[Case]:
        """Targets with different limits take turns to have the cases made for them."""
        generators, stations = self._generators[op], self._examiner.subjects(op)
        adapters = [each.adapter for each in stations]
        limits = next(iter(generators))
        generators[limits] = generator = generators.pop(limits)
        cases = generator.cases(_STRUCTURES_PER_BATCH, len(adapters))
        if self._settings.checks == ("gradient",):
            cases = [case for case in cases if case.upstream]
        cases = with_probes(cases, self._settings.checks, adapters, self._rng)
        strided = any(each.kernel for each in stations) and not limits.contiguous
        return with_strided_upstreams(cases, self._rng) if strided else cases

    def _fuzz(self, op: str) -> None:
        tally, began = Tally(), time.monotonic()
        self._idle[op] += 1
        with self._guarded(op):
            results = self._examiner.examine_all(self._batches(op, self._cases(op), tally))
            for result in results:
                self._rationing.record(result)
                tally.record(result)
            self._cases_left -= len(results)
            if results:
                self._idle[op] = 0
            self._driver.send(tally)
            self._triage.ripen(op, 1)
            self._triage.offer(results)
            if len(self._generators) > _FEW_OPS:
                # The op's next batches are too far off to wait for.
                self._triage.ripen(op, USUAL_WAIT)
        seconds = time.monotonic() - began
        self._fuzzing_seconds += seconds
        self._eager_share += (seconds if self._timed else 1) / self._eager_targets
        self._spent[op] += min(seconds, _MOST_CHARGED_SECONDS) if self._timed else 1
        if self._idle[op] >= _IDLE_BATCHES:
            del self._spent[op]

    def _fuzz_lane(self, lane: Lane) -> None:
        tally, began, target = Tally(), time.monotonic(), lane.station.target
        lane.idle += 1
        with self._guarded(GRAPHS if lane.has_graphs else "programs"):
            self._rationing.begin(self._triage.known())
            structures: dict[Case, int] = {}
            for number, cases in enumerate(lane.batch(self._cases_left)):
                for case in cases:
                    if reason := lane.station.adapter.gap(case):
                        tally.leave_out(target, case, reason)
                    elif len(structures) < self._cases_left and self._rationing.admits(case, target):
                        structures[case] = number
            results = self._examiner.examine_all({target: list(structures)})
            for result in results:
                self._rationing.record(result)
                tally.record(result)
            judged = (each for each in results if each.verdict.status in ("passed", "failed"))
            for result in {
                structures[each.case]: each for each in judged if each.case in structures
            }.values():
                tally.record_program(result)
            self._cases_left = max(self._cases_left - len(results), 0)
            if results:
                lane.idle = 0
            self._driver.send(tally)
            self._triage.offer(results)
            self._triage.ripen(batches=USUAL_WAIT)
        seconds = time.monotonic() - began
        self._fuzzing_seconds += seconds
        lane.seconds += seconds if self._timed else 1
        if lane.idle >= _IDLE_BATCHES:
            self._lanes.remove(lane)

    def _fuzz_next(self) -> None:
        """Each lane gets as much time as each eager target."""
        lane = min(self._lanes, key=lambda each: each.seconds, default=None)
        if lane and (not self._spent or lane.seconds < self._eager_share):
            self._fuzz_lane(lane)
        else:
            self._fuzz(min(self._spent, key=self._spent.__getitem__))

    def _triage_is_due(self, triage_seconds: float) -> bool:
        """Every op is reached first. Then new failures get up to two thirds of the time and all of the
        end, and samples of known ones a fifth."""
        if not (self._cases_left and self._has_work) or (self._timed and self._share_used() > 0.75):
            self._triage.ripen()
        failures, samples = self._triage.has_failures, self._triage.has_samples
        if not (self._timed and self._has_work):
            return failures or samples
        if self._share_used() > 0.75 and failures:
            return True
        if not self._complete and self._share_used() < 0.4:
            return False  # A finding should say what the targets that are still starting return.
        # Under a slow compiler, shrinking could take all of the time that it is given.
        share = 1 if any(lane.station.is_slow for lane in self._lanes) else 2
        allowance = share if failures else 0.25 if samples and not self._past() else 0
        return all(self._spent.values()) and triage_seconds < allowance * self._fuzzing_seconds

    def run(self) -> None:
        triage_seconds = 0.0
        with suppress(Interrupted):
            for station in self._order.stations:
                self._join(station)
            while not self._past(_SHRINKING_GRACE / 2):
                self._read_news()
                if self._triage_is_due(triage_seconds):
                    began = time.monotonic()
                    with self._guarded("shrinking"):
                        self._triage.step()
                    triage_seconds += time.monotonic() - began
                elif self._cases_left and self._has_work and not self._past():
                    self._fuzz_next()
                else:
                    break
        self._triage.abandon()
        self._examiner.close()


def _listen(driver: Channel, job: Job) -> None:
    """Takes findings, targets, None once all are up, and an early deadline. The job ends with the driver."""
    with suppress(EOFError, OSError):
        while True:
            message = driver.receive()
            if isinstance(message, float):
                job.deadline = min(job.deadline, message)
            else:
                job.news.put(message)
    os._exit(1)


def main() -> None:
    driver = Channel(socket.socket(fileno=int(sys.argv[1])))
    with suppress(EOFError, BrokenPipeError):
        try:
            # The catalogue loads while the driver may still be waiting for a file of kernels.
            catalogue.ops()
            for source in driver.receive():
                catalogue.load(source)
            job = Job(driver.receive(), driver)
            # Hypothesis makes much garbage, and every full collection would walk all the loaded modules.
            gc.freeze()
            threading.Thread(target=_listen, args=(driver, job), daemon=True).start()
            job.run()
        except FuzzopsError as error:
            driver.send(Aborted(str(error)))
    os._exit(0)
