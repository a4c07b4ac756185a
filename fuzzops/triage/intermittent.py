"""The stages for a failure that its case alone does not show each time: identify, search, record."""

from collections.abc import Callable
from dataclasses import replace

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.core.finding import CONFIRMED, SEVERAL_CALLS, Finding, Identity, Rate
from fuzzops.core.triggers import inexactness
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.triage import dedup
from fuzzops.triage.buckets import Buckets
from fuzzops.triage.conclusion import Conclusion
from fuzzops.triage.ledger import FailedCase
from fuzzops.triage.recording import SCRIPT_REPEATS, Recorder
from fuzzops.triage.sequences import Reproduction, SequenceSearch

# A later case of an unconfirmed failure may have a history that shows it, but a search takes seconds.
_MOST_SEARCHES = 3


class IntermittentInvestigator:
    def __init__(
        self, executor: Executor, recorder: Recorder, buckets: Buckets, out_of_time: Callable[[], bool]
    ) -> None:
        self._executor, self._recorder, self._out_of_time = executor, recorder, out_of_time
        self._buckets = buckets

    def conclude(self, failed: FailedCase, result: Result) -> Conclusion:
        """`result` is the failure as it was first seen, with its worker's history."""
        bucket, known = self._buckets.of(result), self._buckets.intermittent(result)
        if known and (
            known.evidence == CONFIRMED or result.case.is_graph or bucket.searches >= _MOST_SEARCHES
        ):
            return Conclusion(known)

        bucket.searches += 1
        seen, search = self._buckets.rate(result), self._search(result)
        if found := search.by_repeating(result.case, seen) or search.by_history(result):
            found = found._replace(result=replace(found.result, seen=result.seen, tolerated=result.tolerated))
            # Damage that another op has done is no reason to give up this op's entry.
            replaced = known if known and known.op == found.result.case.op else failed.entry
            if (conclusion := self._identify_or_record(found, replaced)) and conclusion.finding:
                if conclusion.finding.identity.signature != result.signature:
                    bucket.intermittent.append(conclusion.finding)
                return conclusion

        history = result.outcome.history.cases if result.outcome.history else ()
        if damage := dedup.known_damage(result, [result.case, *reversed(history)], self._buckets.known()):
            return Conclusion(damage)
        if self._out_of_time():
            raise Interrupted

        # What a script, or an earlier search, could not show will hardly be shown by the next.
        if found:
            bucket.searches += _MOST_SEARCHES
        elif known:
            bucket.searches += 1
        if known:
            return Conclusion(known)
        if found:
            finding = self._recorder.unconfirmed(
                found.result, found.rate or seen, failed.entry, found.sequence
            )
        else:
            rate = Rate(seen.failed + search.rate.failed, seen.runs + search.rate.runs)
            finding = self._recorder.unconfirmed(result, rate, failed.entry)
        self._buckets.learn(finding)
        return Conclusion(finding)

    def shrink_again(self, finding: Finding, result: Result) -> None:
        found = self._search(result).shrunk(Reproduction(result, finding.sequence, finding.rate))
        self._recorder.confirmed(found.result, finding.identity, True, None, found.sequence, found.rate)

    def _search(self, result: Result) -> SequenceSearch:
        assert result.signature
        return SequenceSearch(self._executor, result.target, result.signature, self._out_of_time)

    def _identify_or_record(self, found: Reproduction, replaced: Finding | None) -> Conclusion | None:
        """None if it is not known, and its reproducer does not fail."""
        result = found.result
        assert result.signature
        # A later call that is known to stray may need no more of the first than what it leaves in memory.
        if damage := dedup.known_damage(result, [result.case, *found.sequence.after], self._buckets.known()):
            return Conclusion(damage)
        if (known := self._buckets.intermittent(result)) and known.evidence == CONFIRMED:
            return Conclusion(known)
        identity = Identity(
            result.signature, frozenset({SEVERAL_CALLS}) | inexactness(result.failure.inexact)
        )
        sequences = [found.sequence]
        if result.failure.symptom == symptoms.STRAY_ACCESS and found.sequence.repeats < SCRIPT_REPEATS:
            sequences.append(replace(found.sequence, repeats=SCRIPT_REPEATS))
        for sequence in sequences:
            if finding := self._recorder.confirmed(result, identity, True, replaced, sequence, found.rate):
                self._buckets.learn(finding)
                return Conclusion(finding, is_new=True)
        return None
