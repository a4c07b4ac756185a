"""The driver of a run: starts it on this machine or a cluster, stores what is found, and keeps the time."""

import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from typing import Literal

from fuzzops import catalogue
from fuzzops.corpus.store import Corpus
from fuzzops.engine import events, shortfall
from fuzzops.engine.cluster import Cluster
from fuzzops.engine.events import Event, Notice, Reported, Summary
from fuzzops.engine.job import LAST_GRACE, Inheritance
from fuzzops.engine.settings import Settings
from fuzzops.engine.site import Site
from fuzzops.errors import FuzzopsError
from fuzzops.finding import Finding
from fuzzops.guidance.state import State
from fuzzops.target import Target
from fuzzops.workers import fleet
from fuzzops.workers.client import Interrupted

_TICK = 0.2


class Run:
    def __init__(self, settings: Settings, emit: Callable[[Event], None], began: float) -> None:
        """The budget counts from `began`, on the monotonic clock."""
        self._settings, self._emit, self._began = settings, emit, began
        self._deadline = began + (settings.budget or math.inf)
        self._corpus = Corpus(settings.corpus)
        self._state = State(settings.state, lambda text: emit(Notice(text)))
        self._starting: tuple[Target, ...] | None = None
        self._recognised: set[object] = set()
        self.summary = Summary(
            settings.seed, settings.budget, list(settings.ops), settings.corpus, settings.large
        )
        self.summary.workload = settings.workload

    def interrupt(self) -> None:
        """End soon, keeping what was found. This may be called from a signal handler."""
        self.summary.interrupted = True

    def _over(self) -> bool:
        return self.summary.interrupted or time.monotonic() > self._deadline

    def _inherited(self) -> Inheritance:
        entries = self._corpus.entries(lambda error: self._emit(Notice(str(error))))
        return Inheritance(entries, self._state.read())

    def _admit(self, up: events.Up) -> None:
        summary = self.summary
        for source in (each for each in up.sources if each not in catalogue.sources(up.ops)):
            catalogue.load(source)
        summary.ops = list(up.ops)
        # The newest word has the order in which the targets were asked for.
        summary.versions = up.versions | summary.versions
        summary.baselines = up.baselines | summary.baselines
        summary.scopes |= up.scopes
        summary.hardware |= up.hardware
        if summary.ready is None:
            self._starting = up.starting
            if not up.starting:
                summary.ready = time.monotonic() - self._began
                self._emit(events.Started(summary))

    def _report(self, finding: Finding, target: Target, new: bool, detected: float | None = None) -> None:
        status: Literal["new", "known", "regressed"] = "new" if new else "known"
        versions = (self.summary.versions | self.summary.baselines).items()
        if finding.must_pass(next(v for each, v in versions if replace(each, mode=target.mode) == target)):
            status = "regressed"
        earlier = self.summary.findings.get(finding.id)
        if earlier is None or (earlier.status, status) == ("known", "regressed"):
            now = time.monotonic()
            times = (detected or now) - self._began, now - self._began
            reported = Reported(finding, target, status, self._corpus.folder(finding), *times)
            self.summary.findings[finding.id] = reported
            self._recognised.add(finding.identity)
            self._emit(reported)

    def _receive(self, message: object, venue: Site | Cluster) -> None:
        summary = self.summary
        match message:
            case events.Tally():
                summary.tally.add(message)
                if message.verdicts or message.reasons:
                    summary.first_case = summary.first_case or time.monotonic() - self._began
            case events.Up():
                self._admit(message)
            case Notice():
                self._emit(message)
            case events.Found(finding, reproducer, detected):
                stored, new = self._corpus.add(finding, reproducer)
                self._report(stored, finding.target, new, detected)
                venue.teach(stored)
            case events.Recognised(finding, target):
                if finding.identity not in self._recognised:
                    self._report(finding, target, new=False)
            case events.Recalled(finding, _, outcome):
                # Of several targets of one kind, the word of one on which it still fails counts.
                if outcome == "failed" or summary.recalled.get(finding.id, message).outcome in (
                    "late",
                    outcome,
                ):
                    summary.recalled[finding.id] = message
            case events.Checked(place, api, target):
                summary.checked[place, api, target] = message
            case events.Learnt(records):
                self._state.update(records)
            case events.Dropped():
                summary.dropped[message] += 1
            case events.InternalError(op):
                summary.errors.setdefault((op, message.cause[:40]), message)
            case events.Aborted(reason):
                raise FuzzopsError(reason)

    def _attend(self, venue: Site | Cluster) -> None:
        ticked = 0.0
        while venue.is_busy and time.monotonic() < self._deadline + LAST_GRACE + 0.5:
            if self.summary.interrupted and time.monotonic() < self._deadline:
                self._deadline = time.monotonic()
                venue.end()
            for message in venue.news(_TICK):
                self._receive(message, venue)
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
        given = self._settings, self._deadline, cache(self._inherited), self._over
        venue = Cluster(*given) if self._settings.ray else Site(*given, servers)
        with closing(venue), suppress(Interrupted):
            for message in venue.start():
                self._receive(message, venue)
            try:
                self._attend(venue)
            except FuzzopsError as error:
                if not summary.findings and summary.ready is None:
                    raise
                summary.failure = str(error)
        self._state.write()
        summary.records = self._state.learnt
        summary.seconds = time.monotonic() - self._began
        summary.failure = summary.failure or self._shortfall()
        return summary

    def _shortfall(self) -> str:
        summary, settings = self.summary, self._settings
        starting = settings.targets or fleet.installed() if self._starting is None else self._starting
        late = ", ".join(map(str, starting))
        if not summary.versions or (late and settings.targets):
            return f"{late} was still starting when the run ended"
        if late:
            self._emit(Notice(f"{late} was still starting when the run ended"))
        return shortfall.of_run(summary, settings)
