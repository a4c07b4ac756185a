"""A job: a process that replays, searches and shrinks, with workers of its own.

With `max_cases` no decision here reads the clock, so a seed repeats a run exactly.
"""

import math
import queue
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.core.probes import HUGE
from fuzzops.engine.events import (
    Aborted,
    EntryReplayed,
    Found,
    InternalError,
    Learnt,
    Member,
    Notice,
    Recognised,
    Resolved,
)
from fuzzops.engine.search import Search
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import ACTIVITIES, GROUPING, Tally
from fuzzops.execute.executor import Executor
from fuzzops.execute.heap import HeapTrimmer
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.generate import pacing
from fuzzops.generate.coverage import Records
from fuzzops.generate.workload import WorkloadSource
from fuzzops.reference.expectation import SlowReference
from fuzzops.replay import selection
from fuzzops.replay.in_run import ReplayInRun
from fuzzops.replay.verdict import LATE
from fuzzops.triage.triage import Triage
from fuzzops.worker.channel import Channel

# Seconds past the deadline until shrinking stops, so that a small finding is finished. No new failure is
# taken up in the second half of that time.
_SHRINKING_GRACE = 1.5
_TRIAGE_GRACE = _SHRINKING_GRACE / 2
LAST_GRACE = 3.0
"""Seconds past the deadline until waiting for a worker stops, which leaves time to write a reproducer."""
# Of the budget: until when findings are replayed, and unexamined entries come before any new case. A large
# corpus must leave time for the search.
_REPLAY_SHARE, _RESUMING_SHARE = 0.25, 0.6
# Of the budget: how much may go to grouping the entries that no run has compared yet.
_PLACING_SHARE = 0.08
# Of the run. A compiler that happens to be at work at the end is no hang, unless it has been for so long.
_MOST_COMPILING_SHARE = 0.5
# Errors are told apart by so much of their message. What follows tends to have a case's own numbers.
_ERROR_PREFIX = 40
# How soon a job that waits for a target sees that its time is up.
_POLL_SECONDS = 0.1


class PriorState(NamedTuple):
    """What earlier runs have left."""

    findings: Sequence[Finding]
    records: Records


@dataclass(frozen=True)
class JobConfig:
    """One job's share of a run."""

    settings: Settings
    number: int
    jobs: int
    live_targets: Sequence[LiveTarget]
    """Those that are up. More may follow."""
    prior: PriorState
    deadline: float
    """On the monotonic clock, which all processes of a machine share."""


class Job:
    def __init__(self, config: JobConfig, driver: Channel) -> None:
        self._config, self._settings, self._driver = config, config.settings, driver
        self._told: set[object] = set()
        self._start, self.deadline = time.monotonic(), config.deadline
        self.messages: queue.SimpleQueue[Finding | LiveTarget | None] = queue.SimpleQueue()
        self._rng = np.random.default_rng([self._settings.seed, *self._settings.stream])
        checks = self._settings.checks
        self._executor = Executor(
            (), checks, lambda: self._past(LAST_GRACE), self.warn, self._tell_error, self._send_heartbeat
        )
        self._triage = Triage(
            self._executor, self._tell, lambda: self._past(_SHRINKING_GRACE), self._settings
        )
        workload_source = WorkloadSource(self._settings, self._executor, driver.send, config.jobs)
        self._search = Search(
            self._settings,
            self._rng,
            config.prior.records,
            self._executor,
            self._triage,
            workload_source,
            self._guarded,
            self._send,
        )
        for finding in config.prior.findings:
            self._search.learn(finding)
        self._triage.grouper.know(config.prior.findings)
        self._timed = self._settings.is_timed
        self._seconds = dict.fromkeys(ACTIVITIES, 0.0)
        self._complete = False

    def _tell(self, event: Found | Member | Recognised | Resolved) -> None:
        self._driver.send(event)
        if isinstance(event, Found):
            self._search.learn(event.finding)

    def warn(self, topic: str, text: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._driver.send(Notice(text, topic))

    def _tell_error(self, op: str, error: Exception) -> None:
        if (key := (op, type(error), str(error)[:_ERROR_PREFIX])) not in self._told:
            self._told.add(key)
            self._driver.send(InternalError.of(op, error))

    def _send_heartbeat(self) -> None:
        """A job that is still working through slow references at the deadline has not stalled."""
        if self._past():
            self._driver.send(None)

    def _send(self, tally: Tally) -> None:
        """The counts of a batch and the account of its failures travel as one, or not at all."""
        tally.closed, tally.open_failures = self._triage.ledger.take_changes()
        self._driver.send(tally)
        vars(tally).update(vars(Tally()))
        if self._triage.ledger.describe():
            self._send(tally)

    @contextmanager
    def _timing(self, activity: str) -> Iterator[Tally]:
        """The tally is sent afterwards."""
        tally, began, grouping = Tally(), time.monotonic(), self._triage.grouper.seconds
        try:
            yield tally
        finally:
            seconds = time.monotonic() - began
            self._seconds[activity] += seconds
            tally.microseconds[activity] = round(seconds * 1e6)
            tally.microseconds[GROUPING] = round((self._triage.grouper.seconds - grouping) * 1e6)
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

    def _join(self, live_target: LiveTarget) -> None:
        """Take on a target, and learn its stored findings. One that does not fail here explains nothing."""
        live_target = live_target.for_job(self._config.number, self._config.jobs, self._settings.large)
        self._executor.add(live_target)
        if live_target.is_baseline:
            return
        self._search.add(live_target)
        with self._timing("replay"):
            self._replay(live_target)
        with self._timing("replay"):
            self._place_stored(live_target)
        self._resume(live_target)

    def _replay(self, live_target: LiveTarget) -> None:
        def is_late() -> bool:
            return self._timed and self._share_used() > _REPLAY_SHARE

        replay = ReplayInRun(self._settings, self._executor, self._triage, self._driver.send, self._guarded)
        replay.run(self._config.prior.findings, live_target, self._rng, is_late, self._has_room)

    def _place_stored(self, live_target: LiveTarget) -> None:
        """Compare the entries of an old or a merged corpus with the groups. A later run does the rest."""
        grouper = self._triage.grouper
        for finding in selection.unplaced(self._config.prior.findings, live_target, self._settings):
            if self._timed and grouper.seconds > _PLACING_SHARE * (self.deadline - self._start):
                return
            self._driver.send(grouper.place(finding))

    def _learn(self, finding: Finding) -> None:
        self._triage.learn(finding)
        self._search.learn(finding)
        with self._timing("triage"), self._guarded(finding.case.calls[-1].op):
            for placed in self._triage.grouper.receive(finding):
                self._driver.send(placed)

    def _resume(self, live_target: LiveTarget) -> None:
        """Examine what earlier runs had no time for."""
        for entry, target in selection.unexamined(self._config.prior.findings, live_target, self._settings):
            is_late = self._timed and self._share_used() > _RESUMING_SHARE and self._seconds["triage"] > 0
            if is_late or (entry.case.probe == HUGE and not self._has_room):
                self._driver.send(EntryReplayed(entry, target, LATE))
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
        places = max(
            (len(live_target.gpus) for live_target in self._config.live_targets if live_target.is_on_gpu),
            default=1,
        )
        only_gpus = all(
            target_workers.live_target.is_on_gpu for target_workers in self._executor.workers.values()
        )
        return self._settings.large and self._config.number < (places if only_gpus else 1)

    def _read_messages(self) -> None:
        """With nothing to fuzz, wait for the targets that are still starting."""
        while not self.messages.empty() or not (self._search.has_work or self._complete or self._past()):
            with suppress(queue.Empty):
                message = self.messages.get(timeout=_POLL_SECONDS)
                if isinstance(message, Finding):
                    self._learn(message)
                elif isinstance(message, LiveTarget):
                    self._join(message)
                else:
                    self._complete = True

    def _fuzz_next(self) -> None:
        end = self._start + pacing.SEARCH_SHARE * (self.deadline - self._start) if self._timed else math.inf
        with self._timing("cases") as tally:
            self._search.step(tally, self._has_room, end - time.monotonic())

    def _triage_is_due(self) -> bool:
        search, triage, share_used = self._search, self._triage, self._share_used()
        if not (search.cases_left and search.has_work) or (self._timed and share_used > pacing.SEARCH_SHARE):
            triage.age()
        if not (self._timed and search.has_work):
            return triage.has_failures or triage.has_samples
        progress = pacing.Progress(
            share_used,
            self._seconds["cases"],
            self._seconds["triage"],
            self._complete,
            search.has_reached_all,
            search.has_slow_compiler,
        )
        return pacing.triage_is_due(progress, triage.has_failures, triage.has_samples)

    def run(self) -> None:
        trimmer = HeapTrimmer()
        with suppress(Interrupted):
            for live_target in self._config.live_targets:
                self._join(live_target)
            while not self._past(_TRIAGE_GRACE):
                trimmer.trim_if_due()
                self._read_messages()
                if self._triage_is_due():
                    self._examine_next()
                elif self._search.cases_left and self._search.has_work and not self._past():
                    self._fuzz_next()
                else:
                    break
        with self._timing("triage"), self._guarded():
            while not self.messages.empty():
                if isinstance(message := self.messages.get(), Finding):
                    self._triage.learn(message)
                    self._triage.grouper.know([message])
            self._triage.abandon()
        for target, target_workers in self._executor.workers.items():
            if target_workers.compiling_seconds > _MOST_COMPILING_SHARE * (time.monotonic() - self._start):
                self._driver.send(
                    Aborted(f"{target} was compiling for most of the run. Give it a larger budget")
                )
        self._driver.send(Learnt(self._search.records()))
        self._executor.close()
