"""From the failures of graphs to those of their smallest parts, which triage can then recognise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from fuzzops import graph, probes
from fuzzops.case import Case
from fuzzops.engine import pruning
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.features import features, removable
from fuzzops.engine.result import Result
from fuzzops.finding import Finding
from fuzzops.oracles.steps import steps

_QUEUED = 32


def _alone(case: Case) -> list[Case]:
    """Each call as a case, with the options that are for the whole program."""
    shared = case.staging.renamed({})
    return [replace(step.case, staging=shared, probe="") for step in steps(case)]


def _suspects(result: Result, known: Iterable[Finding]) -> list[int]:
    """The calls at which a known bug may be at work."""
    calls, found = _alone(result.case), []
    for finding in known:
        if finding.target.framework != result.target.framework or finding.check == probes.INVALID:
            continue
        ops = [call.op for call in finding.case.calls]
        if finding.target.mode not in (result.target.mode, "eager") or not {*ops} <= {c.op for c in calls}:
            continue
        for place, call in enumerate(calls):
            has_trigger = call.op == ops[-1] and removable(finding.identity.trigger) <= features(call)
            found += [place] * (has_trigger or (call.op == ops[-1] and finding.case.is_graph))
    return sorted(set(found))


class Dissector:
    def __init__(self, examiner: Examiner, out_of_time: Callable[[], bool]) -> None:
        self._examiner, self._out_of_time = examiner, out_of_time
        self.queue: list[Result] = []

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

    def of_pack(self, result: Result) -> None:
        """For a case that fails only beside others."""
        if result.outcome.pack and (pack := pruning.tidied(result.outcome.pack)):
            whole = self._examiner.examine(pack, result.target)
            self.queue += [whole] * bool(whole.verdict.failure)

    def step(self, known: Sequence[Finding]) -> list[Result]:
        result, examiner = self.queue.pop(0), self._examiner
        if suspects := _suspects(result, known):
            if not (rest := self._rest(result, suspects)):
                return []
            result = rest
        if not result.case.is_graph:
            return [result]
        adapter = examiner.adapters[result.target]
        calls = [each for each in _alone(result.case) if not adapter.gap(each)]
        batches = [calls] if adapter.mode else [[call] for call in calls]
        alone = [each for batch in batches for each in examiner.examine_all({result.target: batch})]
        if failing := [
            each for each in alone if each.verdict.failure or (each.plainer and each.plainer.complaint)
        ]:
            return failing
        start = (tidy := pruning.tidied(result.case)) and examiner.examine(tidy, result.target)
        if not (start and start.verdict.failure):
            self.of_pack(result)
            return []
        return [
            pruning.fewest_nodes(start, lambda case: examiner.examine(case, start.target), self._out_of_time)
        ]
