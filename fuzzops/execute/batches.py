"""Runs batches of cases in a worker, and replaces it when it dies, hangs, leaks or is poisoned."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzops.adapters.program import Program
from fuzzops.checks import symptoms
from fuzzops.core.callees import Tracing
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, History, Outcome, Stage
from fuzzops.core.probes import HUGE, INVALID, is_invalid
from fuzzops.execute.leaks import MemoryGrowth
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Interrupted, Worker
from fuzzops.worker import progress

# The history holds several batches, and costs a job a few megabytes for each worker.
_REMEMBERED_CASES, _REMEMBERED_ELEMENTS = 1024, 2**21
# A case that is killed this often is what the OOM killer is after.
_KILLS_PER_CASE = 2

Warn = Callable[[str, str], None]
"""Takes a topic, of which only the first warning is worth showing, and a text."""


def _is_risky(case: Case) -> bool:
    return case.probe == HUGE or is_invalid(case.probe)


def _cost_the_worker(outcome: Outcome) -> bool:
    return bool(outcome.fault and outcome.fault.kind != "exception")


class _Loss(NamedTuple):
    """A worker that was lost while it ran quickly, and the place of its case among those submitted."""

    place: int
    fault: Fault
    history: History


class BatchWorker(Worker):
    def __init__(
        self, live_target: LiveTarget, interrupted: Callable[[], bool], fork: bool, warn: Warn
    ) -> None:
        super().__init__(live_target, interrupted, fork)
        self._warn = warn
        self._cases: Sequence[Case] = ()
        self._programs: Sequence[Program] = ()
        self._traces: Tracing = ""
        self._verify = False
        self._outcomes: list[Outcome] = []
        """Those of the first of `_cases`."""
        self._quick = 0
        self._built: set[str] = set()
        self._crashing: set[str] = set()
        """The ops that have cost a worker. They are run stepwise from then on."""
        self._crashing_if_invalid: set[str] = set()
        """Those whose invalid calls have cost a worker that ran quickly."""
        self._ran: list[Case] = []
        self._ran_elements = 0
        self._growth = MemoryGrowth(0)
        self._measured = 0
        self._calls_of_a_leak = 1
        """Running out of memory after fewer calls is the case's own doing."""

    def _replace(self) -> None:
        self.start()
        self._built, self._ran, self._ran_elements = set(), [], 0
        self._growth = MemoryGrowth(self._pid)

    def _warn_of_leak(self, growth: MemoryGrowth) -> None:
        self._warn(f"leak of {self.live_target.target}", growth.warning(self.live_target.target))

    def submit(
        self,
        cases: Sequence[Case],
        verify: bool = False,
        programs: Sequence[Program] = (),
        traces: Tracing = "",
    ) -> None:
        """Start on `cases` and return at once. `collect` has the outcomes. `traces` needs `verify`."""
        self._traces = traces
        self._cases, self._programs, self._verify, self._outcomes = cases, programs, verify, []
        # A device's libraries take gigabytes as they load, so there only running out tells of a leak.
        if self.is_running and self.live_target.target.device == "cpu" and self._growth.is_excessive:
            self._warn_of_leak(self._growth)
            self.stop()
        is_suspect = bool(cases) and cases[0].op in self._crashing
        self._send_rest(not (verify or programs or is_suspect or self._timeouts.may_compile))

    def _must_be_stepwise(self, case: Case) -> bool:
        """On a device each step is a wait, and of the invalid calls only a bad index often poisons it."""
        if self.live_target.target.device == "cpu" or case.op in self._crashing_if_invalid:
            return _is_risky(case)
        return case.probe in (HUGE, f"{INVALID} index")

    def _send_rest(self, may_be_quick: bool = False) -> None:
        self._measured = done = len(self._outcomes)
        cases, programs = self._cases[done:], self._programs[done:]
        self._quick = 0
        if not cases:
            return
        if may_be_quick:
            self._quick = next(
                (n for n, case in enumerate(cases) if case.probe and self._must_be_stepwise(case)), len(cases)
            )
        keys, mode = {program.key for program in programs}, self.live_target.adapter.mode
        if not self.is_running or (mode and keys - self._built and len(self._built) >= mode.lifetime):
            self._replace()
        self._built |= keys if mode else set()
        self.send((cases, programs, self._verify, self._traces, self._quick))

    def _accept(self, outcomes: Sequence[Outcome], elements: int) -> None:
        """Those of the next cases, which have about so many elements each."""
        if len(self._ran) > 2 * _REMEMBERED_CASES or self._ran_elements > 2 * _REMEMBERED_ELEMENTS:
            # Earlier outcomes still refer to the old list.
            old, self._ran, self._ran_elements = self._ran, [], 0
            for case in reversed(old[-_REMEMBERED_CASES:]):
                self._ran_elements += case.elements
                if self._ran_elements > _REMEMBERED_ELEMENTS:
                    break
                self._ran.append(case)
            self._ran.reverse()
            self._ran_elements = min(self._ran_elements, _REMEMBERED_ELEMENTS)
        ran, done = self._ran, len(self._outcomes)
        for length, outcome in enumerate(outcomes, len(ran)):
            outcome.history = History(ran, length)
        ran += self._cases[done : done + len(outcomes)]
        self._ran_elements += elements * len(outcomes)
        self._outcomes += outcomes

    def _measure(self) -> None:
        if self.is_running and (calls := len(self._outcomes) - self._measured) > 0:
            self._growth.note(self._cases[0].op, calls)
        self._measured = len(self._outcomes)

    def _loss(self, start: int, fault: Fault) -> _Loss:
        place, stage = progress.read(self._file("progress"))
        place += start
        if not len(self._outcomes) <= place < start + self._quick:
            # It was lost between two cases, or a stray write has hit the record.
            place, stage = len(self._outcomes), "forward"
        ran = [*self._ran, *self._cases[len(self._outcomes) : place]]
        return _Loss(place, replace(fault, stage=stage), History(ran, len(ran)))

    def _collect_quickly(self, timeout_scale: float) -> _Loss | None:
        start, end = len(self._outcomes), len(self._outcomes) + self._quick
        # The fills of a structure share their calls, and are of one size.
        structures = {id(case.calls): case for case in self._cases[start:end]}.values()
        sizes = [case.elements for case in structures]
        largest = max(structures, key=lambda case: case.elements)
        while len(self._outcomes) < end:
            try:
                answer = self._answer(largest, timeout_scale, is_search=True)
            except EOFError:
                answer = self._death("forward")
            except TimeoutError:
                answer = Fault("hang", "forward")
            except Interrupted as interruption:
                if not interruption.is_hang:
                    raise
                answer = Fault("hang", "forward")
            if isinstance(answer, Fault):
                return self._loss(start, answer)
            if any(outcome.fault and symptoms.ran_out_of_memory(outcome.fault) for outcome in answer):
                # Stepwise, it is told from a leak.
                self._crashing.add(largest.op)
            self._accept(answer, sum(sizes) // len(sizes))
        self._timeouts.returned(largest, self._outcomes[-1])
        return None

    def _outcome(self, case: Case, timeout_scale: float) -> Outcome:
        outcome = Outcome()
        stage: Stage = "inputs" if self._verify else "forward"
        while True:
            try:
                kind, fields = self._answer(case, timeout_scale, is_search=not self._verify)
            except EOFError:
                return replace(outcome, fault=self._death(stage))
            except TimeoutError:
                return replace(outcome, fault=Fault("hang", stage))
            except Interrupted as interruption:
                if self._verify or not interruption.is_hang:
                    raise
                return replace(outcome, fault=Fault("hang", stage))
            if kind == "begins":
                stage, fields = fields
            vars(outcome).update(fields)
            if kind == "ends":
                self._timeouts.returned(case, outcome)
                return outcome

    def _warn_of_kill(self, fault: Fault) -> None:
        target = self.live_target.target
        self._warn(
            f"kill of {target}",
            f"a worker of {target} was killed from outside with {fault.text}, as when the machine is short "
            "of memory. Its case is run again, and is inconclusive if it is killed again.",
        )

    def _own_outcome(self, case: Case, timeout_scale: float) -> Outcome:
        """That of a new worker, if this one was killed or earlier cases may have taken its memory."""
        outcome, kills = self._outcome(case, timeout_scale), 1
        while outcome.fault and symptoms.was_killed(outcome.fault) and kills < _KILLS_PER_CASE:
            self._warn_of_kill(outcome.fault)
            outcome, kills = self._in_new_worker(case, timeout_scale), kills + 1
        if outcome.fault and symptoms.ran_out_of_memory(outcome.fault):
            self._measure()
            if (growth := self._growth).calls >= self._calls_of_a_leak:
                outcome = self._in_new_worker(case, timeout_scale)
                if outcome.fault and symptoms.ran_out_of_memory(outcome.fault):
                    self._calls_of_a_leak *= 2
                else:
                    self._warn_of_leak(growth)
        return outcome

    def _in_new_worker(self, case: Case, timeout_scale: float) -> Outcome:
        self.stop()
        self._send_rest()
        return self._outcome(case, timeout_scale)

    def _collect_stepwise(self, timeout_scale: float, losses: int) -> None:
        while len(self._outcomes) < len(self._cases):
            case = self._cases[len(self._outcomes)]
            self._accept([outcome := self._own_outcome(case, timeout_scale)], case.elements)
            if outcome.fault and outcome.fault.kind != "exception":
                if self.live_target.launcher:
                    self.finish()
                self.stop()
                losses -= 1
                self._crashing.update(() if _is_risky(case) else [case.op])
                if not losses or outcome.fault.kind == "hang":
                    return
                self._send_rest()

    def _unrepeated(self, loss: _Loss) -> dict[Case, Outcome]:
        """A loss that did not come again when the cases ran stepwise is a failure all the same."""
        if symptoms.was_killed(loss.fault):
            self._warn_of_kill(loss.fault)
        if symptoms.ran_out_of_memory(loss.fault) or any(
            map(_cost_the_worker, self._outcomes[: loss.place + 1])
        ):
            return {}
        known = self._outcomes[loss.place] if loss.place < len(self._outcomes) else Outcome()
        fault = loss.fault if known.outputs else replace(loss.fault, stage="forward")
        return {self._cases[loss.place]: replace(known, fault=fault, history=loss.history)}

    def collect(self, timeout_scale: float = 1.0, losses: int = 1) -> dict[Case, Outcome]:
        """The outcomes of the submitted cases, but none after a hang or the `losses`-th lost worker.

        If the run ends meanwhile, a batch of the search gives those that it has.
        """
        loss = None
        try:
            if self._quick and (loss := self._collect_quickly(timeout_scale)):
                # A silence has been waited out once.
                timeout_scale /= 2 if loss.fault.kind == "hang" else 1
                # The valid cases are answered before the first invalid one begins.
                is_invalid = _is_risky(self._cases[len(self._outcomes)])
                (self._crashing_if_invalid if is_invalid else self._crashing).add(self._cases[0].op)
                self.stop()
                self._send_rest()
            self._collect_stepwise(timeout_scale, losses)
        except Interrupted:
            self.stop()
            if self._verify or self._programs:
                raise
        self._measure()
        found = dict(zip(self._cases, self._outcomes, strict=False))
        return found | self._unrepeated(loss) if loss else found
