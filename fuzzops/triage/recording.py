"""Makes the entry for a failure, with its reproducer, and tells the driver of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.core.features import fixed_by
from fuzzops.core.finding import (
    ALONE,
    MARKS,
    UNCONFIRMED,
    UNEXAMINED,
    CallSequence,
    Finding,
    Identity,
    Rate,
    provisional_identity,
)
from fuzzops.core.outcome import NO_TENSOR, Fault
from fuzzops.core.triggers import inexactness, trigger_of
from fuzzops.corpus import preamble, reproducer
from fuzzops.corpus.store import REPRODUCER, Corpus
from fuzzops.engine.events import Found, Resolved
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.triage import evidence
from fuzzops.triage.confirm import CONFIRMING_TIMEOUT_SCALE
from fuzzops.triage.grouping.grouper import Grouper
from fuzzops.triage.ledger import FailedCase
from fuzzops.triage.places import places
from fuzzops.triage.sanitizer import report

# A multiple of the time after which a call counts as hung. The call has just hung for longer.
_SCRIPT_HANG_TIMEOUT_SCALE = 0.5
SCRIPT_REPEATS = 100
"""Stray memory is another in a script than in a worker, and soon varies as the call is repeated."""
# Writing more values as source would take a search longer than it is worth before they are shrunk.
_MOST_UNSHRUNK_ELEMENTS = 2**16


class Recorder:
    def __init__(
        self,
        executor: Executor,
        emit: Callable[[Found | Resolved], None],
        out_of_time: Callable[[], bool],
        settings: Settings,
        grouper: Grouper,
    ) -> None:
        self._grouper = grouper
        self._executor, self._emit, self._out_of_time = executor, emit, out_of_time
        self._corpus, self._sanitizer = Corpus(settings.corpus), settings.sanitizer

    def trigger(self, small: Result) -> frozenset[str]:
        live_target = self._executor.workers[small.target].live_target
        found = trigger_of(small.case, small.failure.inexact) - fixed_by(live_target.limits, small.case)
        run = partial(self._executor.examine, target=small.target)
        return found if live_target.transforms else found | places(small, found, run)

    def _script(self, finding: Finding, result: Result, verbatim: bool = False) -> str:
        executor, folder = self._executor, self._corpus.folder(finding)
        live_target = executor.workers[result.target].live_target
        return reproducer.source(
            finding,
            result.outcome,
            result.failure.cause,
            live_target.adapter,
            executor.expectation(result),
            preamble.imports(
                live_target.backend.imports, live_target.kernel, folder, live_target.has_fuzzops
            ),
            tuple(source.module for source in live_target.backend.imports),
            partial(self._exit_value, finding, result),
            verbatim,
            preamble.definitions(live_target.kernel, folder),
        )

    def _exit_value(self, finding: Finding, result: Result, script: str) -> Any:
        """None if the script ends in another way, or the run does."""
        path = self._corpus.folder(finding).absolute() / REPRODUCER
        with suppress(Interrupted):
            worker = self._executor.workers[result.target].worker(finding.op)
            kind, detail = worker.run_script(finding.case, script, path, CONFIRMING_TIMEOUT_SCALE)
            return detail if kind == "exit" else None
        return None

    def _failing_script(self, finding: Finding, result: Result) -> str | None:
        """The short reproducer; or, if only that fails, the one with a worker's own helpers."""
        short = self._script(finding, result)
        if self._fails(short, finding, result):
            return short
        verbatim = self._script(finding, result, verbatim=True)
        return verbatim if verbatim != short and self._fails(verbatim, finding, result) else None

    def _fails(self, script: str, finding: Finding, result: Result) -> bool:
        """Whether the reproducer fails in the same way."""
        timeout_scale = _SCRIPT_HANG_TIMEOUT_SCALE if result.failure.hangs else CONFIRMING_TIMEOUT_SCALE
        path = self._corpus.folder(finding).absolute() / REPRODUCER
        worker, cause = self._executor.workers[result.target].worker(finding.op), result.failure.cause
        kind, detail = worker.run_script(finding.case, script, path, timeout_scale, finding.sequence.calls)
        if not isinstance(cause, Fault):
            return (kind, detail) == ("exit", 1)
        if cause.kind == kind == "exception":
            same = symptoms.of_fault(Fault("exception", cause.stage, detail)) == result.failure.symptom
            # What is no tensor fails in the script as soon as it is read, with another message.
            return same or NO_TENSOR in cause.text
        return kind == {"poisoned": "exception"}.get(cause.kind, cause.kind)

    def confirmed(
        self,
        result: Result,
        identity: Identity,
        shrunk: bool,
        replaced: Finding | None,
        sequence: CallSequence = ALONE,
        rate: Rate | None = None,
    ) -> Finding | None:
        """Emit the finding, if its reproducer fails. It takes the place of a provisional entry."""
        live_target = self._executor.workers[result.target].live_target
        needs = self.trigger(result) if identity.trigger & MARKS else identity.trigger
        finding = evidence.described(result, identity, needs, self._executor, sequence)
        finding = evidence.with_others(replace(finding, shrunk=shrunk, rate=rate), result, self._executor)
        if not (script := self._failing_script(finding, result)):
            return None
        with suppress(Interrupted):
            said = report(self._sanitizer, live_target, finding.case, self._out_of_time)
            finding = replace(finding, sanitizer=said)
        placed = self._grouper.place(finding, result)
        replaces = replaced.identity if replaced else None
        self._emit(Found(placed.finding, script, result.seen, replaces, placed.ties))
        return placed.finding

    def _provisional(
        self,
        result: Result,
        kind: str,
        replaced: Finding | None,
        sequence: CallSequence,
        in_full: bool = True,
    ) -> Found:
        """The case is not run, and an error of ours leaves only the entry's description poorer."""
        assert result.signature
        identity = provisional_identity(result.signature, kind, inexactness(result.failure.inexact))
        finding = evidence.outlined(result, identity, self._executor, sequence)
        script = reproducer.placeholder(finding)
        with self._executor.isolating(result.case.calls[-1].op):
            if in_full:
                # What the case needs is not known, so nothing makes it less severe but an invalid call.
                needs = frozenset({result.case.probe} if self._executor.expectation(result).broken else ())
                finding = evidence.described(result, identity, needs, self._executor, sequence)
            if in_full and result.case.elements <= _MOST_UNSHRUNK_ELEMENTS:
                script = self._script(finding, result)
        finding = replace(finding, shrunk=False, log=evidence.last_output(result))
        return Found(finding, script, result.seen, replaced.identity if replaced else None)

    def as_unexamined(self, failed: FailedCase, in_full: bool) -> Found:
        return self._provisional(failed.result, UNEXAMINED, failed.entry, ALONE, in_full)

    def unconfirmed(
        self, result: Result, rate: Rate, replaced: Finding | None, sequence: CallSequence = ALONE
    ) -> Finding:
        if sequence is ALONE:
            sequence = CallSequence(repeats=rate.repeats)
        found = self._provisional(result, UNCONFIRMED, replaced, sequence)
        placed = self._grouper.place(replace(found.finding, rate=rate), result)
        self._emit(replace(found, finding=placed.finding, ties=placed.ties))
        return placed.finding

    def not_repeated(self, entry: Finding, rate: Rate) -> Finding:
        """An unexamined entry whose case passes is unconfirmed from now on. It has not failed in this run."""
        trigger = entry.identity.trigger - MARKS
        identity = provisional_identity(entry.identity.signature, UNCONFIRMED, trigger)
        finding = replace(entry, identity=identity, title=evidence.retitled(entry, identity), rate=rate)
        self._emit(Resolved(entry.identity, finding))
        return finding

    def resolve(self, entry: Finding) -> None:
        self._emit(Resolved(entry.identity))
