"""The driver of a run: starts it on this machine or a cluster, stores what is found, and keeps the time."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Literal

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import CONFIRMED, Finding, Identity
from fuzzops.core.target import Target
from fuzzops.corpus.kernel_files import rehomed
from fuzzops.corpus.store import Corpus
from fuzzops.engine import events, nothing_checked
from fuzzops.engine.events import Event, InternalError, Notice, Reported
from fuzzops.engine.job import PriorState
from fuzzops.engine.node import STALL_GRACE, Node
from fuzzops.engine.ray import Cluster
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Summary, Tally
from fuzzops.execute import server_pool
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.generate.state import State
from fuzzops.replay.verdict import AS_RECORDED, LATE
from fuzzops.triage.filing import Filer

_TICK = 0.2
"""Seconds between two updates of the display, and in which an interruption is noticed."""
_LAST_MESSAGE_SECONDS = 0.5
"""After the jobs' own grace, for their last messages to arrive."""
_CAUSE_PREFIX = 40
"""Internal errors of an op count as one if so many characters agree. Values and shapes come later."""
_DRIVER = "the driver"


class Run:
    def __init__(self, settings: Settings, emit: Callable[[Event], None], began: float) -> None:
        """The budget counts from `began`, on the monotonic clock."""
        self._settings, self._emit, self._began = settings, emit, began
        self._deadline = began + (settings.budget or math.inf)
        self._corpus = Corpus(settings.corpus)
        self._state = State(settings.state, lambda text: emit(Notice(text)))
        self._starting: tuple[Target, ...] | None = None
        self._filer = Filer(self._corpus)
        self._ids: dict[Identity, str] = {}
        """Of the reported entries, by the identities under which the jobs know them."""
        self._topics: set[str] = set()
        self._must_end = False
        self.summary = Summary(
            settings.seed, settings.budget, list(settings.ops), settings.corpus, settings.large
        )
        self.summary.workload = settings.workload

    def interrupt(self) -> None:
        """End soon, keeping what was found. This may be called from a signal handler."""
        self.summary.interrupted = True

    def _over(self) -> bool:
        return self.summary.interrupted or time.monotonic() > self._deadline

    def _prior(self) -> PriorState:
        entries = self._corpus.entries(lambda error: self._emit(Notice(str(error))))
        entries = [rehomed(entry, self._settings.targets) for entry in entries]
        self._filer.know(entries)
        return PriorState([*map(self._filer.membership.named, entries)], self._state.read())

    def _admit(self, up: events.Up) -> None:
        summary = self.summary
        for source in (source for source in up.sources if source not in catalogue.sources(up.ops)):
            catalogue.load(source)
        summary.ops = list(up.ops)
        # The newest message has the order in which the targets were asked for.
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
        if finding.must_pass(
            next(version for own, version in versions if replace(own, mode=target.mode) == target)
        ):
            status = "regressed"
        if target.kind != finding.target.kind:
            # The failure is that of a member of its group.
            target = finding.target
        earlier, finding = self.summary.findings.get(finding.id), self._filer.membership.named(finding)
        if earlier and earlier.status != "known":
            status = earlier.status
        if earlier is None or (earlier.status, earlier.finding.identity) != (status, finding.identity):
            now = time.monotonic()
            times = (detected or now) - self._began, now - self._began
            reported = Reported(finding, target, status, self._corpus.folder(finding), *times)
            self.summary.findings[finding.id] = reported
            self._emit(reported)

    def _fail(self, cause: str) -> None:
        self.summary.failure = self.summary.failure or cause

    def _note(self, error: InternalError) -> None:
        self.summary.errors.setdefault((error.op, error.cause[:_CAUSE_PREFIX]), error)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """What goes wrong with one message costs no other. If the corpus is at fault, the run ends soon."""
        try:
            yield
        except FuzzopsError as error:
            self._fail(str(error))
            self._must_end = True
        except Exception as error:
            self._note(InternalError.of(_DRIVER, error))

    def _store(self, found: events.Found) -> Finding:
        """One that cannot be stored is still reported."""
        stored, new = found.finding, True
        with self._guarded():
            stored, new = self._filer.put(found)
        self._ids[found.finding.identity] = stored.id
        with self._guarded():
            self._report(stored, found.finding.target, new, found.detected)
        return stored

    def _receive(self, message: object, nodes: Node | Cluster) -> None:
        summary = self.summary
        match message:
            case Tally():
                summary.tally.add(message)
                if message.verdicts or message.reasons:
                    summary.first_case = summary.first_case or time.monotonic() - self._began
            case events.Up():
                self._admit(message)
            case Notice(_, topic) if not topic or topic not in self._topics:
                self._topics.add(topic)
                self._emit(message)
            case events.Found():
                stored = self._filer.membership.named(self._store(message))
                is_counted = stored.kind != message.finding.kind and stored.evidence == CONFIRMED
                nodes.add_known(replace(message.finding, group=stored.group) if is_counted else stored)
            case events.Placed():
                self._filer.place(message)
            case events.Member():
                self._filer.count(message)
            case events.Resolved():
                self._filer.resolve(message)
            case events.Recognised(finding, target):
                if finding.identity not in self._ids:
                    stored = self._filer.entry(finding.identity) or finding
                    self._ids[finding.identity] = stored.id
                    self._report(stored, target, new=False)
            case events.EntryReplayed(finding, _, verdict):
                # Of several targets of one kind, the report of one on which it still fails counts.
                earlier = summary.replayed.get(finding.id, message).verdict
                if verdict.status in AS_RECORDED or earlier in (LATE, verdict):
                    summary.replayed[finding.id] = message
            case events.Checked(place, api, target):
                summary.checked[place, api, target] = message
            case events.Learnt(records):
                self._state.update(records)
            case InternalError():
                self._note(message)
            case events.Aborted(reason):
                self._fail(reason)

    def _poll_until_done(self, nodes: Node | Cluster) -> None:
        ticked = 0.0
        while nodes.is_busy and time.monotonic() < self._deadline + STALL_GRACE + _LAST_MESSAGE_SECONDS:
            if (self.summary.interrupted or self._must_end) and time.monotonic() < self._deadline:
                self._deadline = time.monotonic()
                nodes.end()
            for message in nodes.poll(_TICK):
                with self._guarded():
                    self._receive(message, nodes)
            if time.monotonic() > ticked + _TICK:
                ticked = time.monotonic()
                self.summary.seconds = ticked - self._began
                with self._guarded():
                    self._emit(events.Tick(self.summary))

    def _close_ledger(self) -> None:
        """Store what the jobs have left open, and see that every failed case has ended somewhere."""
        summary = self.summary
        for identity, count in summary.tally.closed.items():
            if identity and identity in self._ids:
                summary.cases[self._ids[identity]] += count
        for open_failures in filter(None, summary.tally.open_failures.values()):
            summary.cases[self._store(open_failures.entry).id] += open_failures.cases
        failed, accounted = summary.tally.count(None, "failed"), sum(summary.ledger.values())
        if failed != accounted:
            cause = f"{failed:,} cases failed, but the ledger accounts for {accounted:,}"
            self._note(InternalError(_DRIVER, cause, cause))

    def _close_groups(self) -> None:
        """Since a finding was reported, its group may have turned out to be one that the corpus had."""
        findings, membership = self.summary.findings, self._filer.membership
        for name, reported in findings.items():
            finding = membership.named(reported.finding)
            status = (
                "known" if reported.status == "new" and not membership.is_news(finding) else reported.status
            )
            findings[name] = replace(reported, finding=finding, status=status)
        self.summary.groups = membership.groups_of(reported.finding for reported in findings.values())

    def execute(self, servers: server_pool.ServerPool | None = None) -> Summary:
        """Raises if the run cannot start. Once it has started there is always a summary.

        `servers` that are given stay up afterwards.
        """
        summary = self.summary
        self._corpus.check_writable()
        given = self._settings, self._deadline, cache(self._prior), self._over
        nodes = Cluster(*given) if self._settings.ray else Node(*given, servers)
        with closing(nodes), suppress(Interrupted):
            for message in nodes.start():
                self._receive(message, nodes)
            try:
                self._poll_until_done(nodes)
            except FuzzopsError as error:
                if not (summary.findings or summary.tally.verdicts) and summary.ready is None:
                    raise
                self._fail(str(error))
            except Interrupted:
                raise
            except Exception as error:
                self._note(InternalError.of(_DRIVER, error))
        self._close_ledger()
        self._close_groups()
        with self._guarded():
            self._state.write()
        summary.records = self._state.learnt
        summary.seconds = time.monotonic() - self._began
        summary.failure = summary.failure or self._nothing_checked()
        return summary

    def _nothing_checked(self) -> str:
        summary, settings = self.summary, self._settings
        starting = settings.targets or server_pool.installed() if self._starting is None else self._starting
        late = ", ".join(map(str, starting))
        if not summary.versions or (late and settings.targets):
            return f"{late} was still starting when the run ended"
        if late:
            self._emit(Notice(f"{late} was still starting when the run ended"))
        return nothing_checked.of_run(summary, settings)
