"""Replays stored findings. The `replay` command and the pytest plugin both use this."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Literal

from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend
from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError, Unavailable
from fuzzops.core.finding import ALONE, UNCONFIRMED, Finding
from fuzzops.core.probes import DETERMINISM, HUGE, is_invalid
from fuzzops.core.target import Target
from fuzzops.corpus.kernel_files import rehomed
from fuzzops.execute.baseline import refusal_as_failure
from fuzzops.execute.devices import Absent
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.mode_blame import with_options_of
from fuzzops.execute.self_test import SelfTests
from fuzzops.execute.server_pool import ServerPool
from fuzzops.triage import sequences
from fuzzops.triage.evidence import expected_and_actual
from fuzzops.triage.sanitizer import report

Status = Literal["reproduced", "passed", "gone", "regressed", "new", "skipped"]
"""`gone`: an open entry that passes here. `new`: a failure that is not the one recorded."""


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


class Replayer:
    def __init__(
        self, backends: Sequence[Backend] = (), named: Sequence[Target] = (), sanitizer: str = ""
    ) -> None:
        """No file of kernels is imported unless it is `named`, or is asked for by `live_targets`."""
        self._server_pool, self._named, self._sanitizer = ServerPool(backends=backends), named, sanitizer
        self._live_targets: dict[Target, list[LiveTarget]] = {}
        self._self_tests = SelfTests()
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
        files = [live_target for live_target in self._named if live_target.kind.file == target.kind.file]
        if not files:
            raise Unavailable(
                f"an entry does not import its kernel. Name the file with --target {target.file}"
            )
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
        live_target = self._self_tests.proven(live_target)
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
        case, sequence = with_options_of(finding.case, live_target), finding.sequence
        if sequence == ALONE or live_target.adapter.gap(case):
            result = executor.examine(case, live_target.target, fresh=fresh, timeout_scale=1.5)
        else:
            before, after = (
                tuple(with_options_of(call, live_target) for call in calls if catalogue.has(call))
                for calls in (sequence.before, sequence.after)
            )
            sequence = replace(sequence, before=before, after=after)
            result = sequences.run(executor, case, live_target.target, sequence, finding.identity.signature)[
                0
            ]
        status, detail = _judged(finding, result, live_target, executor)
        said = "" if status == "skipped" else report(self._sanitizer, live_target, result.case)
        return Replayed(finding, live_target.target, status, detail, said, live_target, result)

    def close(self) -> None:
        with closing(self._server_pool), closing(self._self_tests):
            for executor in self._executors.values():
                executor.close()


def reads_stray_memory(finding: Finding) -> bool:
    """What such a bug leads to depends on what lies there, so any failure is taken for it."""
    stray = finding.identity.signature.symptom == symptoms.STRAY_ACCESS or finding.evidence == UNCONFIRMED
    return stray or finding.case.probe == DETERMINISM or is_invalid(finding.case.probe)


def _judged(
    finding: Finding, result: Result, live_target: LiveTarget, executor: Executor
) -> tuple[Status, str]:
    own = live_target.target.kind == finding.identity.signature.target
    must_pass = finding.must_pass(live_target.version) or not own
    # Against a baseline, a kernel that a build has lost is a finding.
    if (lost := refusal_as_failure(result)).signature == finding.identity.signature:
        result = lost
    if result.verdict.status == "unsupported":
        return "skipped", f"{live_target.target} does not support the case: {result.verdict.reason}"
    if result.base_result and result.base_result.verdict.failure:
        return (
            "skipped",
            f"{result.base_result.target} {result.base_result.failure.symptom}, and so does this mode",
        )
    if finding.case.probe == HUGE and not (result.outcome.other or result.verdict.failure):
        return "skipped", f"{live_target.target} has no room or no way to hold 2^31 elements"
    if not result.verdict.failure:
        stale = ", so its acceptance matches nothing" * (finding.state == "accepted")
        gone = f"it passes on {live_target.target} {live_target.version}{stale}"
        return ("passed", "") if must_pass else ("gone", gone)
    expected, actual = expected_and_actual(result, executor.expectation(result))
    detail = f"{finding.op} {result.failure.symptom.removesuffix(':')}: expected {expected}, got {actual}"
    if not own or not (
        finding.identity.signature.symptom == result.failure.symptom or reads_stray_memory(finding)
    ):
        return "new", detail
    return (
        ("regressed", f"fixed in {finding.fixed_in}, but {detail}") if must_pass else ("reproduced", detail)
    )
