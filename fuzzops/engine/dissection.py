"""From the failures of graphs to those of their smallest parts, which triage can then recognise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from fuzzops import catalogue, graph
from fuzzops.case import Case
from fuzzops.engine import pruning
from fuzzops.engine.events import GRAPHS, Dropped
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.features import features, removable
from fuzzops.engine.result import Result
from fuzzops.finding import Finding
from fuzzops.oracles.steps import steps
from fuzzops.outcome import Fault
from fuzzops.workers.client import Interrupted

_QUEUED = 32


def _alone(case: Case) -> list[Case]:
    """Each call as a case, with the options that are for the whole program."""
    shared = case.staging.renamed({})
    return [replace(step.case, staging=shared, probe="") for step in steps(case)]


def _may_explain(finding: Finding, result: Result) -> bool:
    """A wrong value may show in any later result or gradient, but a fault only as itself."""
    known, failure = finding.identity.complaint, result.failure
    if known.target not in (result.target.kind, replace(result.target.kind, mode="eager")):
        return False
    if isinstance(failure.cause, Fault) or not known.symptom.startswith("gives"):
        return known.symptom == failure.symptom
    is_gross_enough = failure.slight or finding.severity != "inexact"
    return is_gross_enough and known.check in ("forward", failure.check)


def _suspects(result: Result, known: Iterable[Finding]) -> list[int]:
    """The calls at which a known bug may be at work. For one of a graph, that is its last."""
    calls, found = _alone(result.case), set[int]()
    for finding in known:
        last = finding.case.calls[-1].op
        places = [place for place, call in enumerate(calls) if call.op == last]
        if not (places and _may_explain(finding, result)):
            continue
        if not finding.case.is_graph:
            found.update(p for p in places if removable(finding.identity.trigger) <= features(calls[p]))
        elif _kinds(finding.case) <= _kinds(result.case):
            found.update(places)
    return sorted(found)


def _kinds(graph: Case) -> set[str]:
    """Shrinking has put the plainest pointwise op in the place of any other."""
    plainest = {name for name, _ in catalogue.grammar().plainest}
    ops = {call.op for call in graph.calls}
    return ops - plainest or ops


class Dissector:
    def __init__(
        self, examiner: Examiner, emit: Callable[[Dropped], None], out_of_time: Callable[[], bool]
    ) -> None:
        self._examiner, self._emit, self._out_of_time = examiner, emit, out_of_time
        self.queue: list[Result] = []

    def _drop(self, result: Result, why: Literal["not confirmed", "not examined in time"]) -> None:
        assert result.complaint
        self._emit(Dropped(result.complaint._replace(op=GRAPHS), why))

    def abandon(self) -> None:
        for result in self.queue:
            self._drop(result, "not examined in time")

    def offer(self, results: Iterable[Result], known: Sequence[Finding]) -> None:
        """One fill of each graph is kept. Those that no known bug may explain come first."""
        clearest = {
            (each.target, each.case.op): each for each in sorted(results, key=lambda r: r.failure.clarity)
        }
        self.queue += clearest.values()
        if clearest:
            self.queue.sort(
                key=lambda r: (
                    self._examiner.crews[r.target].station.is_witness,
                    r.failure.slight,
                    bool(_suspects(r, known)),
                )
            )
            del self.queue[_QUEUED:]

    def _rest(self, result: Result, places: Sequence[int]) -> Result | None:
        """The failure that is left when the suspected calls are taken away."""
        rest = replace(result.case, staging=replace(result.case.staging, dynamic=()))
        for place in reversed(places):
            if not (rest.outputs and steps(rest)):
                return None
            rest = pruning.folded(rest, place)
        if not (tidy := pruning.tidied(rest)):
            return None
        again = self._examiner.examine(graph.as_single(tidy) or tidy, result.target)
        return again if again.verdict.failure else None

    def of_pack(self, result: Result) -> bool:
        """For a case that fails only beside others. Whether its pack fails again."""
        if not (result.outcome.pack and (pack := pruning.tidied(result.outcome.pack))):
            return False
        whole = self._examiner.examine(pack, result.target)
        self.queue += [whole] * bool(whole.verdict.failure)
        return bool(whole.verdict.failure)

    def _failing_calls(self, result: Result) -> list[Result]:
        examiner, target = self._examiner, result.target
        adapter = examiner.adapters[target]
        calls = [each for each in _alone(result.case) if not adapter.gap(each)]
        batches = [calls] if adapter.mode else [[call] for call in calls]
        found = (each.plainer or each for batch in batches for each in examiner.examine_all({target: batch}))
        failing = [each for each in found if each.verdict.failure and not each.case.is_graph]
        # They may have been packed again.
        alone = (examiner.examine(each.case, target) if each.outcome.pack else each for each in failing)
        return [each for each in alone if each.verdict.failure]

    def _parts(self, result: Result, known: Sequence[Finding]) -> list[Result]:
        if suspects := _suspects(result, known):
            if not (rest := self._rest(result, suspects)):
                return []
            result = rest
        if not result.case.is_graph:
            return [result]
        if failing := self._failing_calls(result):
            return failing
        run = partial(self._examiner.examine, target=result.target)
        start = (tidy := pruning.tidied(result.case)) and run(tidy)
        if start and start.verdict.failure:
            return [pruning.fewest_nodes(start, run, self._out_of_time)]
        if not self.of_pack(result):
            self._drop(result, "not confirmed")
        return []

    def step(self, known: Sequence[Finding]) -> list[Result]:
        """The failures that the next graph comes down to."""
        result = self.queue.pop(0)
        try:
            return self._parts(result, known)
        except Interrupted:
            self._drop(result, "not examined in time")
            raise
