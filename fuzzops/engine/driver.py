"""The driver of a run: starts targets and jobs, stores what they find, and keeps the time."""

import math
import os
import select
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from fuzzops import catalogue
from fuzzops.corpus.store import Corpus
from fuzzops.engine import events
from fuzzops.engine.events import Event, Notice, Reported, Summary
from fuzzops.engine.job import LAST_GRACE, Order
from fuzzops.engine.settings import Settings
from fuzzops.errors import FuzzopsError
from fuzzops.finding import Finding
from fuzzops.target import Target
from fuzzops.workers import fleet
from fuzzops.workers.channel import Channel
from fuzzops.workers.client import Interrupted, Station
from fuzzops.workers.host import SINGLE_THREADED, describe_status, last_words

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


def shares(settings: Settings) -> list[Settings]:
    """Jobs get different ops where there are enough, so that no two shrink the same bug."""
    jobs, ops, cases = (
        min(settings.jobs, settings.max_cases or settings.jobs),
        settings.ops,
        settings.max_cases,
    )
    return [
        replace(
            settings,
            ops=ops[number::jobs] if len(ops) >= 2 * jobs else ops,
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
        self._jobs: list[_JobProcess] = []
        self.summary = Summary(settings.seed, settings.budget, list(settings.ops), settings.corpus)

    def interrupt(self) -> None:
        """End soon, keeping what was found. This may be called from a signal handler."""
        self.summary.interrupted = True

    def _over(self) -> bool:
        return self.summary.interrupted or time.monotonic() > self._deadline

    def _stations(self, servers: fleet.Fleet, targets: Sequence[Target]) -> list[Station]:
        if self._settings.targets:
            return [servers.station(target) for target in targets]
        stations = []
        for target in targets:
            try:
                stations += servers.stations(target)
            except fleet.Unavailable as error:
                self._emit(Notice(str(error)))
        if not stations:
            raise FuzzopsError("no target started")
        return stations

    def _stored(self) -> list[Finding]:
        entries = self._corpus.entries(lambda error: self._emit(Notice(str(error))))
        return [entry for entry in entries if entry.op in self._settings.ops and entry.op in catalogue.ops()]

    def _report(self, finding: Finding, target: Target, new: bool) -> None:
        status: Literal["new", "known", "regressed"] = "new" if new else "known"
        if finding.must_pass(self.summary.versions[target]):
            status = "regressed"
        earlier = self.summary.findings.get(finding.id)
        if earlier is None or (earlier.status, status) == ("known", "regressed"):
            reported = Reported(finding, target, status, self._corpus.folder(finding))
            self.summary.findings[finding.id] = reported
            self._emit(reported)

    def _receive(self, message: object) -> None:
        summary = self.summary
        match message:
            case events.Tally():
                summary.tally.add(message)
                summary.first_case = summary.first_case or time.monotonic() - self._began
            case events.Found(finding, reproducer):
                stored, new = self._corpus.add(finding, reproducer)
                self._report(stored, finding.target, new)
                for job in self._jobs:
                    job.send(stored)
            case events.Recognised(finding, target):
                if all(each.finding.identity != finding.identity for each in summary.findings.values()):
                    self._report(finding, target, new=False)
            case events.Dropped():
                summary.dropped[message] += 1
            case events.InternalError(op, traceback):
                summary.errors.setdefault((op, traceback.strip().rpartition("\n")[2][:40]), message)
            case events.Aborted(reason):
                raise FuzzopsError(reason)

    def _attend(self) -> None:
        ticked = 0.0
        while self._jobs and time.monotonic() < self._deadline + LAST_GRACE + 0.5:
            if self.summary.interrupted and time.monotonic() < self._deadline:
                self._deadline = time.monotonic()
                for job in self._jobs:
                    job.send(self._deadline)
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

    def execute(self) -> Summary:
        """Raises if the run cannot start. Once it has started there is always a summary."""
        summary = self.summary
        self._corpus.check_writable()
        targets = self._settings.targets or fleet.installed()
        with ExitStack() as stack, suppress(Interrupted):
            servers = stack.enter_context(closing(fleet.Fleet(self._over)))
            servers.launch(targets)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fuzzops-")))
            parts = shares(self._settings)
            self._jobs = [stack.enter_context(closing(_JobProcess(folder, n))) for n in range(len(parts))]
            findings = self._stored()
            stations = self._stations(servers, targets)
            summary.versions = {station.target: station.version for station in stations}
            self._emit(events.Started(summary))
            for number, (job, part) in enumerate(zip(self._jobs, parts, strict=True)):
                own = [finding for finding in findings if finding.op in part.ops]
                job.send(Order(part, number, stations, own, self._deadline))
            try:
                self._attend()
            except FuzzopsError as error:
                summary.failure = str(error)
        summary.seconds = time.monotonic() - self._began
        summary.failure = summary.failure or self._shortfall()
        return summary

    def _shortfall(self) -> str:
        summary = self.summary
        if not summary.versions:
            return "nothing was checked: the run ended while the frameworks were starting"
        if not summary.tally.count(None, "passed", "failed"):
            why = [reason for (_, reason), _ in summary.tally.reasons.most_common(1)]
            return f"nothing was checked: {why[0] if why else 'no case could be judged'}"
        return ""
