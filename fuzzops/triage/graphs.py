"""From the failures of graphs to those of their smallest parts, which triage can then recognise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from fuzzops.checks.result import Result
from fuzzops.core import graph
from fuzzops.core.finding import Finding
from fuzzops.execute.executor import Executor
from fuzzops.reference.steps import steps
from fuzzops.shrink.graph import calls_alone, fewest_nodes, folded, tidied
from fuzzops.triage import dedup
from fuzzops.triage.ledger import FailedCase, Ledger

# A waiting graph holds its tensors, and takes many runs. Any more share the end of one of their kind.
_MOST_OPEN = 128
# One that a known bug may explain is taken apart only if it is among the first so many.
_MOST_WITH_EXPLAINED = 32


class GraphIsolator:
    def __init__(self, executor: Executor, ledger: Ledger, out_of_time: Callable[[], bool]) -> None:
        self._executor, self._ledger, self._out_of_time = executor, ledger, out_of_time
        self.queue: list[FailedCase] = []

    def close_suspected(self, known: Sequence[Finding]) -> None:
        """A graph that has a known bug's call is put down to that. It is taken apart if there is time."""
        for failed in self.queue:
            if failed.is_open and not failed.entry and (suspects := dedup.suspects(failed.result, known)):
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
            if failed.is_open or (place < _MOST_WITH_EXPLAINED and failed.explanation)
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
        calls = [candidate for candidate in calls_alone(result.case) if not adapter.gap(candidate)]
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
        if suspects := dedup.suspects(result, known):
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
            return [fewest_nodes(start, run, dedup.graph_fails_like, self._out_of_time)]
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
            suspects = dedup.suspects(failed.result, known)
            self._ledger.close(failed, suspects[min(suspects)] if suspects else None)
        return [
            self._ledger.move(failed, part) if failed.is_open else self._ledger.open(part, 0)
            for part in parts
        ]
