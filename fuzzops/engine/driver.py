"""The driver of a run: starts targets and jobs, stores what they find, and keeps the time."""

import math
import os
import select
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from fuzzops import catalogue
from fuzzops.corpus.store import Corpus
from fuzzops.engine import events, shortfall
from fuzzops.engine.events import Event, Notice, Reported, Summary
from fuzzops.engine.job import LAST_GRACE, Order
from fuzzops.engine.roster import Roster
from fuzzops.engine.settings import Settings
from fuzzops.errors import FuzzopsError
from fuzzops.finding import Finding
from fuzzops.target import Target
from fuzzops.workers import fleet
from fuzzops.workers.channel import Channel
from fuzzops.workers.client import Interrupted
from fuzzops.workers.host import SINGLE_THREADED, describe_status, last_words
from fuzzops.workers.station import Station

_TICK = 0.2


class _JobProcess:
    def __init__(self, folder: Path, number: int) -> None:
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours)
        self._log = folder / f"job-{number}.log"
        # Hypothesis would otherwise leave its caches in the user's working directory.
        variables = {**os.environ, **SINGLE_THREADED, "HYPOTHESIS_STORAGE_DIRECTORY": str(folder)}
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    "from fuzzops.engine.job import main; main()",
                    str(theirs.fileno()),
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=variables,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def fileno(self) -> int:
        return self.channel.socket.fileno()

    def send(self, message: Any) -> None:
        with suppress(OSError):
            self.channel.send(message)

    def failure(self) -> str:
        status = self._process.wait()
        return f"a job ended with {describe_status(status)}. {last_words(self._log)}" if status else ""

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self.channel.close()


def _job_count(settings: Settings) -> int:
    return min(settings.jobs, settings.max_cases or settings.jobs)


def shares(settings: Settings) -> list[Settings]:
    """Jobs get different ops where there are enough, so that no two shrink the same bug."""
    ops, cases, jobs = settings.ops, settings.max_cases, _job_count(settings)
    return [
        replace(
            settings,
            ops=ops[number::jobs] if len(ops) >= 2 * jobs else ops,
            all_ops=ops,
            max_cases=cases and cases // jobs + (number < cases % jobs),
        )
        for number in range(jobs)
    ]


class Run:
    def __init__(self, settings: Settings, emit: Callable[[Event], None], began: float) -> None:
        """The budget counts from `began`, on the monotonic clock."""
        self._settings, self._emit, self._began = settings, emit, began
        self._deadline = began + (settings.budget or math.inf)
        self._corpus = Corpus(settings.corpus)
        self._roster = Roster(settings, lambda text: emit(Notice(text)))
        self._jobs: list[_JobProcess] = []
        self.summary = Summary(settings.seed, settings.budget, list(settings.ops), settings.corpus)

    def interrupt(self) -> None:
        """End soon, keeping what was found. This may be called from a signal handler."""
        self.summary.interrupted = True

    def _over(self) -> bool:
        return self.summary.interrupted or time.monotonic() > self._deadline

    def _admit(self, servers: fleet.Fleet) -> list[Station]:
        """The targets that have come up since the last call."""
        summary, roster = self.summary, self._roster
        stations = roster.admit(servers)
        self._settings, summary.ops = replace(self._settings, ops=roster.ops), list(roster.ops)
        subjects = [each for each in roster.stations if not each.is_baseline]
        summary.versions = {each.target: each.version for each in subjects}
        summary.baselines = {each.target: each.version for each in roster.stations if each.is_baseline}
        summary.scopes |= {each.target: roster.scope(each) for each in stations if not each.is_baseline}
        if not roster.starting:
            summary.ready = time.monotonic() - self._began
            self._emit(events.Started(summary))
        return stations

    def _broadcast(self, message: object) -> None:
        for job in self._jobs:
            job.send(message)

    def _stored(self) -> list[Finding]:
        entries = self._corpus.entries(lambda error: self._emit(Notice(str(error))))
        return [entry for entry in entries if all(call.op in self._settings.ops for call in entry.case.calls)]

    def _report(self, finding: Finding, target: Target, new: bool, detected: float | None = None) -> None:
        status: Literal["new", "known", "regressed"] = "new" if new else "known"
        up = (each for each in self._roster.stations if replace(each.target, mode=target.mode) == target)
        if finding.must_pass(next(up).version):
            status = "regressed"
        earlier = self.summary.findings.get(finding.id)
        if earlier is None or (earlier.status, status) == ("known", "regressed"):
            now = time.monotonic()
            times = (detected or now) - self._began, now - self._began
            reported = Reported(finding, target, status, self._corpus.folder(finding), *times)
            self.summary.findings[finding.id] = reported
            self._emit(reported)

    def _receive(self, message: object) -> None:
        summary = self.summary
        match message:
            case events.Tally():
                summary.tally.add(message)
                summary.first_case = summary.first_case or time.monotonic() - self._began
            case events.Found(finding, reproducer, detected):
                stored, new = self._corpus.add(finding, reproducer)
                self._report(stored, finding.target, new, detected)
                self._broadcast(stored)
            case events.Recognised(finding, target):
                if all(each.finding.identity != finding.identity for each in summary.findings.values()):
                    self._report(finding, target, new=False)
            case events.Dropped():
                summary.dropped[message] += 1
            case events.InternalError(op):
                summary.errors.setdefault((op, message.cause[:40]), message)
            case events.Aborted(reason):
                raise FuzzopsError(reason)

    def _attend(self, servers: fleet.Fleet) -> None:
        ticked = 0.0
        while self._jobs and time.monotonic() < self._deadline + LAST_GRACE + 0.5:
            if self.summary.interrupted and time.monotonic() < self._deadline:
                self._deadline = time.monotonic()
                self._broadcast(self._deadline)
            if self._roster.starting:
                for station in self._admit(servers):
                    self._broadcast(station)
                if not self._roster.starting:
                    self._broadcast(None)
            for job in select.select(self._jobs, [], [], _TICK)[0]:
                try:
                    while job.channel.poll(0):
                        self._receive(job.channel.receive())
                except EOFError:
                    self._jobs.remove(job)
                    if failure := job.failure():
                        raise FuzzopsError(failure) from None
            if time.monotonic() > ticked + _TICK:
                ticked = time.monotonic()
                self.summary.seconds = ticked - self._began
                self._emit(events.Tick(self.summary))

    def execute(self, servers: fleet.Fleet | None = None) -> Summary:
        """Raises if the run cannot start. Once it has started there is always a summary.

        `servers` that are given stay up afterwards.
        """
        summary = self.summary
        self._corpus.check_writable()
        with ExitStack() as stack, suppress(Interrupted):
            servers = servers or stack.enter_context(
                closing(fleet.Fleet(self._over, self._settings.backends))
            )
            servers.launch(self._roster.starting)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fuzzops-")))
            numbers = range(_job_count(self._settings))
            self._jobs = [stack.enter_context(closing(_JobProcess(folder, number))) for number in numbers]
            # The corpus is read while the frameworks import, unless their files decide the ops.
            findings = self._stored() if self._settings.ops else None
            stations = self._admit(servers)
            findings = self._stored() if findings is None else findings
            for number, (job, part) in enumerate(zip(self._jobs, shares(self._settings), strict=True)):
                job.send(catalogue.sources(self._settings.ops))
                job.send(Order(part, number, stations, findings, self._deadline))
            if not self._roster.starting:
                self._broadcast(None)
            try:
                self._attend(servers)
            except FuzzopsError as error:
                if not summary.findings and self._roster.starting:
                    raise
                summary.failure = str(error)
        summary.seconds = time.monotonic() - self._began
        summary.failure = summary.failure or self._shortfall()
        return summary

    def _shortfall(self) -> str:
        summary = self.summary
        late = ", ".join(map(str, self._roster.starting))
        if not summary.versions or (late and self._settings.targets):
            return f"{late} was still starting when the run ended"
        if late:
            self._emit(Notice(f"{late} was still starting when the run ended"))
        return shortfall.of_run(summary, self._settings)
