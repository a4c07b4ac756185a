"""From the failures of graphs to those of their smallest parts, which triage can then recognise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from fuzzops.checks.result import Result
from fuzzops.core import catalogue, graph
from fuzzops.core.case import Case
from fuzzops.core.features import features, removable
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Fault
from fuzzops.execute.executor import Executor
from fuzzops.reference.steps import steps
from fuzzops.shrink.graph import fewest_nodes, folded, tidied
from fuzzops.triage.ledger import FailedCase, Ledger

# Graphs that no known bug may explain, and all that wait.
_MOST_OPEN, _QUEUED = 128, 32


def _alone(case: Case) -> list[Case]:
    """Each call as a case, with the options that are for the whole program."""
    shared = case.compile_options.renamed({})
    return [replace(step.case, compile_options=shared, probe="") for step in steps(case)]


def _may_explain(finding: Finding, result: Result) -> bool:
    """A wrong value may show in any later result or gradient, but a fault only as itself."""
    known, failure = finding.identity.signature, result.failure
    if known.target not in (result.target.kind, replace(result.target.kind, mode="eager")):
        return False
    if isinstance(failure.cause, Fault) or not known.symptom.startswith("gives"):
        return known.symptom == failure.symptom
    is_gross_enough = failure.inexact or finding.severity != "inexact"
    return is_gross_enough and known.check in ("forward", failure.check)


def _suspects(result: Result, known: Iterable[Finding]) -> dict[int, Finding]:
    """The calls at which a known bug may be at work. For one of a graph, that is its last."""
    calls, found = _alone(result.case), dict[int, Finding]()
    for finding in known:
        last = finding.case.calls[-1].op
        places = [place for place, call in enumerate(calls) if call.op == last]
        if not (places and _may_explain(finding, result)):
            continue
        if not finding.case.is_graph:
            found.update(
                (p, finding) for p in places if removable(finding.identity.trigger) <= features(calls[p])
            )
        elif _kinds(finding.case) <= _kinds(result.case):
            found.update(dict.fromkeys(places, finding))
    return found


def _kinds(graph: Case) -> set[str]:
    """Shrinking has put the plainest pointwise op in the place of any other."""
    plainest = {name for name, _ in catalogue.grammar().plainest}
    ops = {call.op for call in graph.calls}
    return ops - plainest or ops


class GraphIsolator:
    def __init__(self, executor: Executor, ledger: Ledger, out_of_time: Callable[[], bool]) -> None:
        self._executor, self._ledger, self._out_of_time = executor, ledger, out_of_time
        self.queue: list[FailedCase] = []

    def close_suspected(self, known: Sequence[Finding]) -> None:
        """A graph that has a known bug's call is put down to that. It is taken apart if there is time."""
        for failed in self.queue:
            if failed.is_open and not failed.entry and (suspects := _suspects(failed.result, known)):
                self._ledger.close(failed, suspects[min(suspects)])

    def offer(self, failures: Iterable[FailedCase], known: Sequence[Finding]) -> None:
        """One fill of each graph is kept. Those that no known bug may explain come first."""
        clearest: dict[object, FailedCase] = {}
        for failed in sorted(failures, key=lambda failed: -failed.result.failure.error_ratio):
            self._ledger.join(failed, clearest.setdefault(failed.result.signature, failed))
        self.queue += clearest.values()
        self.close_suspected(known)

        def urgency(failed: FailedCase) -> tuple[bool, ...]:
            is_base_mode = self._executor.workers[failed.result.target].live_target.is_base_mode
            return not failed.entry, not failed.is_open, is_base_mode, failed.result.failure.inexact

        self.queue.sort(key=urgency)
        last = {failed.kind: failed for failed in self.queue[:_MOST_OPEN] if failed.is_open}
        for failed in self.queue[_MOST_OPEN:]:
            if failed.is_open:
                self._ledger.join(failed, last.setdefault(failed.kind, failed))
        self.queue = [
            failed
            for place, failed in enumerate(self.queue)
            if failed.is_open or (place < _QUEUED and failed.explanation)
        ]

    def _rest(self, result: Result, places: Sequence[int]) -> Result | None:
        """The failure that is left when the suspected calls are taken away."""
        rest = replace(result.case, compile_options=replace(result.case.compile_options, dynamic=()))
        for place in reversed(places):
            if not (rest.outputs and steps(rest)):
                return None
            rest = folded(rest, place)
        if not (tidy := tidied(rest)):
            return None
        again = self._executor.examine(graph.as_single(tidy) or tidy, result.target)
        return again if again.verdict.failure else None

    def _failing_calls(self, result: Result) -> list[Result]:
        executor, target = self._executor, result.target
        adapter = executor.adapters[target]
        calls = [candidate for candidate in _alone(result.case) if not adapter.gap(candidate)]
        batches = [calls] if adapter.mode else [[call] for call in calls]
        found = (
            result.base_result or result
            for batch in batches
            for result in executor.examine_all({target: batch})
        )
        failing = [result for result in found if result.verdict.failure and not result.case.is_graph]
        # They may have been packed again.
        alone = (
            executor.examine(result.case, target) if result.outcome.pack else result for result in failing
        )
        return [result for result in alone if result.verdict.failure]

    def _parts(self, result: Result, known: Sequence[Finding]) -> list[Result]:
        if suspects := _suspects(result, known):
            if not (rest := self._rest(result, sorted(suspects))):
                return []
            result = rest
        if not result.case.is_graph:
            return [result]
        if failing := self._failing_calls(result):
            return failing
        run = partial(self._executor.examine, target=result.target)
        start = (tidy := tidied(result.case)) and run(tidy)
        if start and start.verdict.failure:
            return [fewest_nodes(start, run, self._out_of_time)]
        pack = result.outcome.pack and tidied(result.outcome.pack)
        if pack and (whole := run(pack)).verdict.failure:
            return self._parts(replace(whole, outcome=replace(whole.outcome, pack=None)), known)
        # Triage seeks the calls that it takes.
        return [result]

    def step(self, known: Sequence[Finding]) -> list[FailedCase]:
        """The failures that the next graph comes down to. The first stands for it."""
        failed = self.queue.pop(0)
        parts = self._parts(failed.result, known)
        if not parts:
            suspects = _suspects(failed.result, known)
            self._ledger.close(failed, suspects[min(suspects)] if suspects else None)
        return [
            self._ledger.move(failed, part) if failed.is_open else self._ledger.open(part, 0)
            for part in parts
        ]
