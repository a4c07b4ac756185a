"""A job's workers for one target: a forked one, and a new interpreter for what a fork cannot run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress

from fuzzops.adapters.program import Program
from fuzzops.core.callees import Tracing
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import is_invalid
from fuzzops.execute.batches import BatchWorker, Warn
from fuzzops.execute.fork_fallback import ForkFallback
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.packing import Fills, Packer
from fuzzops.execute.worker_handle import Interrupted


def _hung(outcomes: Mapping[Case, Outcome]) -> Case | None:
    return next(
        (case for case, outcome in outcomes.items() if outcome.fault and outcome.fault.kind == "hang"), None
    )


class TargetWorkers:
    def __init__(
        self, live_target: LiveTarget, interrupted: Callable[[], bool], warn: Warn = lambda *_: None
    ) -> None:
        self.live_target = live_target
        self._unforked = BatchWorker(live_target, interrupted, False, warn)
        self._forked = BatchWorker(live_target, interrupted, True, warn)
        self._fallback = ForkFallback(live_target.may_fork, live_target.threaded)
        self._packer = Packer(live_target.adapter, live_target.target.device)
        self._direct: Sequence[Case] = ()
        self._packs: list[list[Fills]] = []
        self._traces: Tracing = ""
        self._verify = self._has_run = False

    def worker(self, op: str) -> BatchWorker:
        return self._forked if self._fallback.forks(op) else self._unforked

    def submit(self, cases: Sequence[Case], verify: bool, traces: Tracing = "") -> None:
        """Start on `cases`. Those that are plain eager calls are all of one op."""
        as_programs = self.live_target.adapter.mode or any(case.is_graph for case in cases)
        self._direct, self._verify = () if as_programs else cases, verify
        self._traces = traces
        self._packs = list(self._packer.packs(cases)) if as_programs else []
        if not self._direct:
            return
        if self.live_target.kernel and not self._has_run:
            # Its small cases tell how long the large ones may take.
            self._direct = sorted(cases, key=lambda case: case.elements)
        self._has_run = self._has_run or len(cases) > 1
        self.worker(cases[0].op).submit(self._direct, verify, traces=traces)

    def _collected(
        self, cases: Sequence[Case], programs: Sequence[Program], timeout_scale: float, losses: int
    ) -> dict[Case, Outcome]:
        op = cases[0].op
        outcomes = self.worker(op).collect(timeout_scale, losses)
        if not (hung := _hung(outcomes)):
            return outcomes
        first = cases.index(hung)

        def run_unforked() -> dict[Case, Outcome]:
            self._unforked.submit(cases[first:], self._verify, programs[first:], self._traces)
            return outcomes | self._unforked.collect(max(timeout_scale, 1), losses)

        # If the run ends first, a hang of the search stands, to be examined by the next.
        with nullcontext() if self._verify or programs else suppress(Interrupted):
            outcomes = self._fallback.after_hang(
                op, outcomes, run_unforked, needs_threads=lambda again: _hung(again) is not hung
            )
        return outcomes

    def _replace_if_damaged(self, outcomes: dict[Case, Outcome]) -> None:
        """A program that accepts an invalid call may write out of bounds, and a later op would die of it."""
        for case, outcome in outcomes.items():
            worker = self.worker(case.op)
            if (
                is_invalid(case.probe)
                and not outcome.fault
                and worker.is_cheap
                and not self.live_target.is_slow
            ):
                worker.stop()

    def collect(self, timeout_scale: float, losses: int) -> dict[Case, Outcome]:
        """A case may be left without an outcome, and a pack that fails only as a whole has one of its own."""
        if self._direct:
            return self._collected(self._direct, (), timeout_scale, losses)

        def run(fills: Fills) -> list[Outcome]:
            cases, programs = [case for case, _ in fills], [program for _, program in fills]
            if not cases:
                return []
            self.worker(cases[0].op).submit(cases, self._verify, programs, self._traces)
            outcomes = self._collected(cases, programs, timeout_scale, 1)
            self._replace_if_damaged(outcomes)
            return list(outcomes.values())

        found: dict[Case, Outcome] = {}
        for members in self._packs:
            found |= self._packer.outcomes(members, run)
        return found

    @property
    def compiling_seconds(self) -> float:
        return max(self._forked.compiling_seconds, self._unforked.compiling_seconds)

    def close(self) -> None:
        self._forked.stop()
        self._unforked.stop()
