"""Replays stored findings outside a run, and starts their targets. For `fuzzops replay` and pytest."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend
from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError, Unavailable
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.corpus.kernel_files import rehomed
from fuzzops.execute.devices import Absent
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.self_test import SelfTests
from fuzzops.execute.server_pool import ServerPool
from fuzzops.replay.entry import replay_entry
from fuzzops.replay.verdict import ReplayVerdict, Status
from fuzzops.triage.evidence import expected_and_actual
from fuzzops.triage.sanitizer import report


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    target: Target
    status: Status
    detail: str = ""
    sanitizer: str = ""
    live_target: LiveTarget | None = None
    result: Result | None = None
    """Both unless it could not be run."""


def places(finding: Finding, live_targets: Sequence[LiveTarget]) -> list[LiveTarget]:
    """Those of the requested `live_targets` on which an entry is run.

    A kernel gets the entries of its op, but not those of another kernel that was requested too.
    """
    own = rehomed(finding, [live_target.target for live_target in live_targets]).identity.signature.target
    has_own = any(live_target.kernel and live_target.target.kind == own for live_target in live_targets)
    return [
        live_target
        for live_target in live_targets
        if not live_target.kernel
        or (
            {live_target.kernel.op} == {call.op for call in finding.case.calls}
            and (live_target.target.kind == own or not has_own)
        )
    ]


def _detail(finding: Finding, verdict: ReplayVerdict, result: Result, executor: Executor) -> str:
    if verdict.status == "gone":
        live_target = executor.workers[result.target].live_target
        where = f"{result.target} with {live_target.framework}" if live_target.kernel else result.target
        passes = f"it passes on {where} {live_target.version}"
        return f"{passes}, so its acceptance matches nothing" if finding.state == "accepted" else passes
    if not result.verdict.failure:
        return verdict.why_skipped
    expected, actual = expected_and_actual(result, executor.expectation(result))
    symptom, cause, link = symptoms.parse(result.failure.symptom), result.failure.cause, "got"
    if isinstance(cause, Fault):
        # `actual` has the message, with its numbers.
        symptom, link = symptom.without_message(), "but" if cause.kind == "death" else link
    detail = f"{finding.op} {str(symptom).removesuffix(':')}: expected {expected}, {link} {actual}"
    if verdict.status != "regressed":
        return detail
    return f"fixed in {finding.fixed_in}, but {detail}" if finding.fixed_in else f"it was fixed, but {detail}"


class Replayer:
    def __init__(
        self, backends: Sequence[Backend] = (), named: Sequence[Target] = (), sanitizer: str = ""
    ) -> None:
        """No file of kernels is imported unless it is `named`, or is asked for by `live_targets`."""
        self._server_pool, self._named, self._sanitizer = ServerPool(backends=backends), named, sanitizer
        self._live_targets: dict[Target, list[LiveTarget]] = {}
        self._self_tests = SelfTests()
        self._proven_targets: dict[Target, LiveTarget] = {}
        self._executors: dict[tuple[Target, ...], Executor] = {}

    def launch(self, targets: Iterable[Target]) -> None:
        self._server_pool.launch(targets)

    def live_targets(self, target: Target) -> list[LiveTarget]:
        if target not in self._live_targets:
            self._live_targets[target] = self._server_pool.named(target)
        return self._live_targets[target]

    def load_named(self) -> None:
        """A file of kernels may bring ops, without which its entries cannot be checked as they are read."""
        for target in self._named:
            with suppress(Absent):
                self.live_targets(target)

    def own_live_target(self, finding: Finding) -> LiveTarget:
        """Where it was found; or, as the environment and device number are that machine's, the same kind."""
        target = rehomed(finding, self._named).target
        if not target.file:
            try:
                return self.live_targets(target)[0]
            except Unavailable:
                return self.live_targets(target.kind)[0]
        files = [named for named in self._named if named.kind.file == target.kind.file]
        if not files:
            raise Unavailable(f"its kernel is in a file that was not named. Add --target {target.file}")
        try:
            live_targets = [live_target for file in files for live_target in self.live_targets(file)]
        except Absent:
            raise
        except Unavailable as error:
            # A file that was named and is broken must not pass for one that is not here.
            raise FuzzopsError(str(error)) from None
        for live_target in live_targets:
            if live_target.target.kind == target.kind:
                return live_target
        raise Unavailable(f"{files[0]} does not offer {target.kind} here")

    def _proven(self, live_target: LiveTarget) -> LiveTarget:
        if live_target.target not in self._proven_targets:
            self._proven_targets[live_target.target] = self._self_tests.proven(live_target)
        return self._proven_targets[live_target.target]

    def _executor(self, live_target: LiveTarget, case: Case) -> Executor:
        live_targets, op = {live_target.target: live_target}, case.op
        if not catalogue.op_of(case).reference:
            # In the order of a run, in which the first of two that differ is the measure.
            started = (live_target for listed in self._live_targets.values() for live_target in listed)
            live_targets = {
                live_target.target: live_target
                for live_target in started
                if op in live_target.adapter.spellings
            } | live_targets
        if (key := tuple(live_targets)) not in self._executors:
            self._executors[key] = Executor(list(live_targets.values()), CHECKS)
        return self._executors[key]

    def replay(self, finding: Finding, live_target: LiveTarget | None = None) -> Replayed:
        finding = rehomed(finding, [*self._named, *self._live_targets])
        try:
            live_target = live_target or self.own_live_target(finding)
        except Unavailable as error:
            return Replayed(finding, finding.target, "skipped", str(error))
        if not catalogue.has(finding.case):
            cause = f"no installed package has the op {finding.op}. Name its file with --op"
            return Replayed(finding, live_target.target, "skipped", cause)
        live_target = self._proven(live_target)
        executor = self._executor(live_target, finding.case)
        if (
            finding.check == "differential"
            and not catalogue.op_of(finding.case).reference
            and len(executor.workers) < 2
        ):
            return Replayed(
                finding, live_target.target, "skipped", f"{finding.op} needs a second target to compare with"
            )
        # A worker that takes seconds to start is kept until it is lost.
        fresh = executor.workers[live_target.target].worker(finding.op).is_cheap
        verdict, result = replay_entry(finding, live_target, executor, fresh=fresh)
        detail = _detail(finding, verdict, result, executor)
        said = "" if verdict.status == "skipped" else report(self._sanitizer, live_target, result.case)
        return Replayed(finding, live_target.target, verdict.status, detail, said, live_target, result)

    def close(self) -> None:
        with closing(self._server_pool), closing(self._self_tests):
            for executor in self._executors.values():
                executor.close()
