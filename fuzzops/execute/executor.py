"""Runs cases on targets and has them judged."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import differential, peer_reference, plain, stacks
from fuzzops.checks.judge import judge
from fuzzops.checks.registry import check_of
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Verdict
from fuzzops.core import catalogue, probes
from fuzzops.core.callees import Callees, Tracing
from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.limits import STRICT
from fuzzops.core.outcome import Outcome
from fuzzops.core.target import Target
from fuzzops.execute import baseline, deviations, mode_blame
from fuzzops.execute.batches import Warn
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.target_workers import TargetWorkers
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.reference.expectation import Expectation

# A batch that keeps killing its worker is cut short, so that it cannot eat the budget.
_LOSSES_PER_BATCH = 3

Batches = Mapping[Target, Sequence[Case]]


def _nothing() -> None:
    pass


class Executor:
    def __init__(
        self,
        live_targets: Sequence[LiveTarget],
        checks: Collection[str],
        interrupted: Callable[[], bool] = lambda: False,
        warn: Warn = lambda *_: None,
        on_error: Callable[[str, Exception], None] | None = None,
        on_progress: Callable[[], None] = _nothing,
    ) -> None:
        """With `on_error`, which takes the op too, an error in fuzzops costs only the case that met it.

        `on_progress` is called ahead of each reference and each verdict.
        """
        self._warn, self._on_error, self._on_progress = warn, on_error, on_progress
        self.workers: dict[Target, TargetWorkers] = {}
        self.adapters: dict[Target, Adapter] = {}
        self.waits = defaultdict[Target, float](float)
        """The seconds for which each target's answers were waited for."""
        self.cuts_short = False
        """Whether a batch ends at the first worker that it costs, where a new one takes seconds."""
        self._baselines: list[LiveTarget] = []
        self._interrupted = interrupted
        self._remembered: dict[tuple[Any, ...], Expectation] | None = None
        for live_target in live_targets:
            self.add(live_target)
        self.checks = checks
        self._only_differential = "differential" in checks and not set(checks) & set(plain.NAMES)

    def add(self, live_target: LiveTarget) -> None:
        if live_target.is_base_mode and live_target.target in self.workers:
            return
        if live_target.base_mode:
            self.add(live_target.base_mode)
        if live_target.target in self.workers:
            self.workers[live_target.target].close()
        self.workers[live_target.target] = TargetWorkers(live_target, self._interrupted, self._warn)
        self.adapters[live_target.target] = live_target.adapter
        if live_target.is_baseline and not live_target.is_base_mode:
            self._baselines.append(live_target)

    def _contain(self, op: str, error: Exception) -> None:
        if not self._on_error or isinstance(error, (Interrupted, FuzzopsError)):
            raise error
        self._on_error(op, error)

    @contextmanager
    def isolating(self, op: str) -> Iterator[None]:
        """An error in fuzzops ends only the block, if there is anyone to tell."""
        try:
            yield
        except Exception as error:
            self._contain(op, error)

    def able(self, case: Case) -> list[Target]:
        return [target for target, adapter in self.adapters.items() if not adapter.gap(case)]

    def expectation(self, result: Result) -> Expectation:
        return result.peer_reference or self.expected(
            result.case, self.adapters[result.target].reference_kwargs(result.case)
        )

    def expected(self, case: Case, reference_kwargs: Mapping[str, Any]) -> Expectation:
        known = {} if self._remembered is None else self._remembered
        if (key := (case, *reference_kwargs.items())) not in known:
            known[key] = Expectation(case, reference_kwargs)
        return known[key]

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Within, no reference runs twice on a case."""
        outer, self._remembered = self._remembered, {} if self._remembered is None else self._remembered
        try:
            yield
        finally:
            self._remembered = outer

    @contextmanager
    def strictly(self, is_strict: bool) -> Iterator[None]:
        """Within, and if `is_strict`, every target is held to the strict profile."""
        usual, self.checks = self.checks, (*self.checks, STRICT) if is_strict else self.checks
        try:
            yield
        finally:
            self.checks = usual

    def _judged(
        self, case: Case, outcomes: Mapping[Target, Outcome], expectations: Mapping[Target, Expectation]
    ) -> list[Result]:
        """A target with no expectation has been cleared by a stack."""
        results = []
        checks = plain.NAMES if self._only_differential else self.checks
        for target, outcome in outcomes.items():
            if (expected := expectations.get(target)) is None:
                results.append(Result(case, target, outcome, PASSED))
                continue
            try:
                verdict = judge(case, outcome, expected, self.adapters[target], checks, target.device)
            except Exception as error:
                self._contain(case.calls[-1].op, error)
                results.append(Result(case, target, outcome, INCONCLUSIVE))
                continue
            inconclusive = "differential" in self.checks and verdict.status == "inconclusive"
            if inconclusive or (self._only_differential and not check_of(case.probe)):
                peers = [other for other in outcomes.values() if other is not outcome and other.outputs]
                if self._only_differential:
                    verdict = differential.alone(verdict, outcome, peers)
                elif expected.outputs is not None:
                    verdict = differential.settle(outcome, peers)
            results.append(Result(case, target, outcome, verdict, measured=expected.measured))
        return results

    def _rerun(self, target: Target, cases: Sequence[Case]) -> list[Outcome]:
        able = [case for case in cases if not self.adapters[target].gap(case)]
        return list(self._outcomes(target, able).values())

    def _compared(
        self, case: Case, outcomes: Mapping[Target, Outcome], expectations: Mapping[Target, Expectation]
    ) -> list[Result]:
        """The results of an op with no reference."""
        peer, has_company = peer_reference.chosen(case, outcomes, self._rerun)
        checks = [*self.checks, *plain.NAMES] if "differential" in self.checks else self.checks
        results = []
        for target, outcome in outcomes.items():
            verdict = judge(
                case, outcome, peer or expectations[target], self.adapters[target], checks, target.device
            )
            is_alone = bool(
                peer and peer.peer == target and not has_company and set(checks) & set(plain.NAMES)
            )
            results.append(
                Result(
                    case,
                    target,
                    outcome,
                    peer_reference.as_difference(verdict, is_alone),
                    peer_reference=peer,
                )
            )
        return results

    def _stacks(self, batches: Batches) -> dict[Target, list[stacks.Stack]]:
        """Targets that have the same fills and conventions share a stack."""
        found: dict[Target, list[stacks.Stack]] = {target: [] for target in batches}
        made: dict[tuple[Any, ...], stacks.Stack | None] = {}
        for target, cases in batches.items() if "forward" in self.checks else ():
            asked = cases if "gradient" in self.checks else [case for case in cases if not case.upstream]
            for fills in stacks.groups(asked):
                # If a convention raises, it does so again for each fill.
                with suppress(Exception):
                    kwargs_list = [self.adapters[target].reference_kwargs(case) for case in fills]
                    if kwargs_list.count(kwargs_list[0]) < len(fills):
                        continue
                    if (key := (*fills, *kwargs_list[0].items())) not in made:
                        made[key] = stacks.stack_of(fills, kwargs_list[0])
                    if stack := made[key]:
                        found[target].append(stack)
        return found

    def _results(
        self, batches: Batches, verify: bool, timeout_scale: float, meanwhile: Callable[[], None] = _nothing
    ) -> list[Result]:
        """The references are computed while the workers are busy."""
        for target, cases in batches.items():
            self.workers[target].submit(cases, verify)
        expectations = defaultdict[Case, dict[Target, Expectation]](dict)
        outcomes = defaultdict[Case, dict[Target, Outcome]](dict)
        unjudged: set[Case] = set()

        def expect(cases: Iterable[Case], target: Target) -> None:
            for case in cases:
                self._on_progress()
                try:
                    expectations[case][target] = self.expected(
                        case, self.adapters[target].reference_kwargs(case)
                    )
                except Exception as error:
                    self._contain(case.calls[-1].op, error)
                    unjudged.add(case)

        try:
            stacked, alone = self._stacks(batches), dict[Target, set[Case]]()
            with self.remembering():
                for target, cases in batches.items():
                    fills = {case for stack in stacked[target] for case in stack.fills}
                    expect((case for case in cases if case not in fills), target)
                    alone[target] = set(cases) - fills
                meanwhile()
                for target in batches:
                    began = time.monotonic()
                    is_cut = self.cuts_short and not self.workers[target].live_target.has_cheap_workers
                    collected = self.workers[target].collect(
                        timeout_scale, 1 if is_cut else _LOSSES_PER_BATCH
                    )
                    self.waits[target] += 0 if verify else time.monotonic() - began
                    for case, outcome in collected.items():
                        outcomes[case][target] = outcome
                    seen = alone[target].union(*(stack.cleared(collected) for stack in stacked[target]))
                    expect((case for case in collected if case not in seen), target)
        except BaseException:
            # Their unread outcomes would be taken for those of the next batch.
            self.close()
            raise
        results = []
        for case, answers in outcomes.items():
            self._on_progress()
            if case in unjudged:
                results += [
                    Result(case, target, outcome, INCONCLUSIVE) for target, outcome in answers.items()
                ]
            else:
                verdicts = self._judged if catalogue.op_of(case).reference else self._compared
                results += verdicts(case, answers, expectations[case])
        return results

    def _with_peers(
        self, batches: Batches, verify: bool, timeout_scale: float, meanwhile: Callable[[], None] = _nothing
    ) -> list[Result]:
        """Where only targets can judge each other, a case runs on all that can take it."""
        cases = list(dict.fromkeys(case for batch in batches.values() for case in batch))
        if not cases or (catalogue.op_of(cases[0]).reference and not self._only_differential):
            return self._results(batches, verify, timeout_scale, meanwhile)
        # Of two targets that differ the first is the measure, and that should be a baseline.
        targets = [*(live_target.target for live_target in self._baselines), *self.adapters]
        everywhere: dict[Target, list[Case]] = {target: [] for target in targets}
        for case in cases:
            for target in self.able(case):
                everywhere[target].append(case)
        asked = {(target, case) for target, batch in batches.items() for case in batch}
        results = self._results(everywhere, verify, timeout_scale, meanwhile)
        return [result for result in results if (result.target, result.case) in asked]

    def _only_worse(self, results: list[Result], verify: bool, timeout_scale: float) -> list[Result]:
        return baseline.only_worse(
            results, self._baselines, lambda batch: self._with_peers(batch, verify, timeout_scale)
        )

    def _sieved(self, target: Target, cases: Sequence[Case]) -> tuple[list[Case], list[Result]]:
        """One call that raises takes its whole pack apart, so those that do in eager mode stay out."""
        live_target = self.workers[target].live_target
        if not (
            live_target.transforms
            and live_target.adapter.mode
            and live_target.adapter.mode.pack > 1
            and cases[1:]
        ):
            return list(cases), []
        eager = mode_blame.base_modes(live_target)[0]
        outcomes = dict(mode_blame.on_base_mode(cases, eager, partial(self._outcomes, eager.target)))
        faults = {
            case: outcome.fault
            for case, outcome in outcomes.items()
            if outcome.fault and not (probes.is_invalid(case.probe) and outcome.fault.kind == "exception")
        }
        crashed = [case for case, fault in faults.items() if fault.kind != "exception"][:1]
        in_eager = dict(mode_blame.on_base_mode(crashed, eager, partial(self._on_base_mode, False, eager)))
        return (
            [case for case in outcomes if case not in faults],
            [Result(c, target, Outcome(), mode_blame.NOT_EAGER, base_result=in_eager.get(c)) for c in faults],
        )

    def _outcomes(self, target: Target, cases: Sequence[Case]) -> dict[Case, Outcome]:
        self.workers[target].submit(cases, False)
        return self.workers[target].collect(1.0, _LOSSES_PER_BATCH)

    def outcome(self, case: Case, target: Target) -> Outcome | None:
        """Unjudged. None if the target cannot take the case."""
        return None if self.adapters[target].gap(case) else self._outcomes(target, [case]).get(case)

    def callees(self, case: Case, target: Target, tracing: Tracing = "names") -> Callees | None:
        """What an eager case calls in turn, up to its exception if it raises. It is run once more.

        None if that cannot be told: in a mode that transforms, if the worker is lost, or if nothing is seen.
        """
        if case.probe in (probes.DETERMINISM, probes.HUGE, probes.LONG):
            # These make the plain call again, at great cost.
            case = replace(case, probe="")
        workers = self.workers[target]
        if workers.live_target.transforms or self.adapters[target].gap(case):
            return None
        workers.submit([case], verify=True, traces=tracing)
        return workers.collect(1.0, 1).get(case, Outcome()).callees

    def restart(self, target: Target, op: str) -> None:
        """The op's next case gets a new worker."""
        self.workers[target].worker(op).stop()

    def _on_base_mode(self, verify: bool, base_mode: LiveTarget, cases: Sequence[Case]) -> dict[Case, Result]:
        return {result.case: result for result in self._results({base_mode.target: cases}, verify, 1.0)}

    def examine_all(
        self,
        batches: Batches,
        verify: bool = False,
        timeout_scale: float = 1.0,
        meanwhile: Callable[[], None] = _nothing,
    ) -> list[Result]:
        """Run each target's cases. Those that are plain eager calls are all of one op.

        `meanwhile` is called once, while the workers are busy. It must not use this executor.
        """
        sieved = {target: self._sieved(target, cases) for target, cases in batches.items()}
        kept = {target: cases for target, (cases, _) in sieved.items()}
        results = self._with_peers(kept, verify, timeout_scale, meanwhile)
        for target, (_, refused) in sieved.items():
            if (live_target := self.workers[target].live_target).transforms:
                results = (
                    mode_blame.attributed(results, live_target, partial(self._on_base_mode, verify)) + refused
                )
        results = self._excused(results, verify, timeout_scale)
        for place, result in enumerate(results):
            if result.base_result and result.base_result.verdict.failure:
                is_baseline = self.workers[result.base_result.target].live_target.is_baseline
                (base_result,) = self._excused([result.base_result], verify, timeout_scale)
                base_result = replace(base_result, verdict=baseline.NO_WORSE) if is_baseline else base_result
                results[place] = replace(result, base_result=base_result)
        return results

    def _excused(self, results: list[Result], verify: bool, timeout_scale: float) -> list[Result]:
        """By a baseline, or by a vendor's deviations."""
        if self._baselines:
            results = self._only_worse(results, verify, timeout_scale)
        for place, result in enumerate(results):
            stated = result.verdict.failure and self.workers[result.target].live_target.backend.deviations
            if stated and (label := deviations.excuse(result, stated)):
                results[place] = replace(result, verdict=Verdict("unsupported", reason=label))
        return results

    def examine(
        self, case: Case, target: Target, *, fresh: bool = False, timeout_scale: float = 1.0
    ) -> Result:
        """Run one case with care. With `fresh`, no earlier case can have had a part in the outcome."""
        if reason := self.adapters[target].gap(case):
            return Result(case, target, Outcome(), Verdict("unsupported", reason=reason))
        if fresh:
            self.restart(target, case.op)
        (result,) = self.examine_all({target: [case]}, verify=True, timeout_scale=timeout_scale)
        # In a worker that has run other cases, our own code may only have met the memory that they damaged.
        if fresh and (fault := result.outcome.fault) and fault.is_ours:
            self._contain(case.calls[-1].op, RuntimeError(f"in a worker:\n{fault.log}"))
        is_suspect = fresh and result.verdict.failure and not self.workers[target].live_target.is_baseline
        if is_suspect and (old := baseline.nearest(result, self._baselines)):
            for again in baseline.second_looks(result):
                if not baseline.is_worse(
                    result, self.examine(again, old, fresh=self.workers[old].worker(case.op).is_cheap)
                ):
                    return replace(result, verdict=baseline.NO_WORSE)
        return result

    def close(self) -> None:
        for target_workers in self.workers.values():
            target_workers.close()
