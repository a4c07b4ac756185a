"""Examines one failure: confirms it, shrinks it, and says which entry it belongs to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.plain import UNHELD
from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.core.edit import typed_like
from fuzzops.core.features import (
    features,
    inexactness,
    notable,
    removable,
    shown_by,
    without_dtypes,
    without_gradients,
)
from fuzzops.core.finding import ALONE, CONFIRMED, SEVERAL_CALLS, CallSequence, Finding, Identity, Rate
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.timeouts import HANG_SECONDS
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.compile_budget import CompileBudget
from fuzzops.shrink.graph import tidied
from fuzzops.shrink.shrinker import Shrinker, without
from fuzzops.shrink.values import generic
from fuzzops.triage import sequences
from fuzzops.triage.buckets import FailureBucket, is_same
from fuzzops.triage.instability import same_instability
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.recording import CONFIRMING_TIMEOUT_SCALE, Recorder
from fuzzops.triage.sequences import Reproduction, SequenceSearch

_OF_VALUES = ("forward", "gradient", "variants")
# A multiple of the time after which a call counts as hung.
_SHRINKING_TIMEOUT_SCALE = 0.2
# Two failures can each turn out to be the other.
_MOST_MOVES = 3
# A later case of an unconfirmed failure may have a history that shows it.
_MOST_SEARCHES = 3
# Stray memory is another in a script than in a worker, and soon varies as the call is repeated.
_SCRIPT_REPEATS = 100


class Conclusion(NamedTuple):
    finding: Finding | None = None
    """The entry that explains the failure. With neither this nor `other`, it is excused."""
    other: Result | None = None
    """The failure that it has turned out to be."""
    trigger: frozenset[str] = frozenset()
    """What it needs, if it was shrunk."""
    is_new: bool = False


class FailureBuckets(Protocol):
    """What an investigation needs of triage."""

    ledger: Ledger

    def bucket(self, result: Result) -> FailureBucket: ...
    def known(self, op: str = "") -> list[Finding]: ...
    def unsteady(self, result: Result) -> Finding | None: ...
    def learn(self, finding: Finding) -> None: ...
    def examine(self, failed: FailedCase, nested: bool = False) -> None: ...


class Investigator:
    def __init__(
        self,
        executor: Executor,
        recorder: Recorder,
        out_of_time: Callable[[], bool],
        buckets: FailureBuckets,
        runs: Mapping[tuple[Target, str], int],
    ) -> None:
        """`runs` has the cases of the search so far, by target and op."""
        self._executor, self._recorder, self._out_of_time = executor, recorder, out_of_time
        self._buckets, self._runs = buckets, runs

    def _rerun(self, case: Case, like: Result, fresh: bool = False) -> Result:
        timeout_scale = _SHRINKING_TIMEOUT_SCALE if like.failure.hangs else 1.0
        again = self._executor.examine(case, like.target, fresh=fresh, timeout_scale=timeout_scale)
        return replace(again, tolerated=like.tolerated)

    def _in_new_worker(self, result: Result) -> Result:
        again = self._executor.examine(
            result.case, result.target, fresh=True, timeout_scale=CONFIRMING_TIMEOUT_SCALE
        )
        return replace(again, tolerated=result.tolerated, seen=result.seen)

    def unexplained(self, result: Result) -> Result | None:
        """Take known triggers away while the case still fails. What then still fails is another bug."""
        for _ in range(8):
            if not (match := self._buckets.bucket(result).matching(result)):
                return result
            reruns = (self._rerun(case, result) for case in without(result.case, removable(match[0])))
            if not (
                failing := next((rerun for rerun in reruns if rerun.signature == result.signature), None)
            ):
                break
            result = failing
        return None

    def _shrunk(self, failed: FailedCase | None, start: Result, fresh: bool) -> tuple[Result, bool]:
        # Shrinking may move to another input's gradient, but not to one that is known to be always wrong.
        triggers = [finding.identity.trigger for finding in self._buckets.bucket(start).known]
        shunned = [t for t in triggers if not without_gradients(t) and not t <= features(start.case)]
        compile_budget = CompileBudget() if self._executor.workers[start.target].live_target.is_slow else None
        run = partial(self._rerun, like=start, fresh=fresh)
        shrinker = Shrinker(start, run, self._out_of_time, shunned, compile_budget)
        try:
            finished = shrinker.shrink()
        finally:
            if failed:
                self._buckets.ledger.note_progress(failed, replace(shrinker.best, seen=start.seen))
        return replace(shrinker.best, seen=start.seen), finished

    def _wrong_result_behind(self, result: Result) -> Result | None:
        """A wrong gradient is no bug of its own if the result is wrong too, and only its values hid that."""
        cause = result.failure.cause
        if result.case.probe or isinstance(cause, Fault) or cause.slot == 0:
            return None
        if not is_valid(case := generic(result.case)):
            return None
        other = self._executor.examine(case, result.target)
        if not other.signature or isinstance(cause := other.failure.cause, Fault):
            return None
        return other if cause.slot == 0 and not cause.inexact else None

    def _variation(self, result: Result) -> Result | None:
        """Values that are wrong in a new way each time are a matter for the `determinism` check."""
        asked = DETERMINISM in self._executor.checks and result.failure.check in _OF_VALUES
        if not asked or isinstance(result.failure.cause, Fault):
            return None
        again = self._executor.examine(replace(result.case, probe=DETERMINISM), result.target)
        return (
            replace(again, seen=result.seen)
            if again.signature and again.failure.check == DETERMINISM
            else None
        )

    def _in_other_dtypes(
        self, small: Result, trigger: frozenset[str], bucket: FailureBucket
    ) -> Finding | None:
        """The finding of which `small` is only another dtype: each case fails in the dtypes of the other.

        A wrong value that needs nothing but a dtype is left apart, since nothing else ties the two.
        """
        rest, cause = without_dtypes(trigger), small.failure.cause
        if not isinstance(cause, Fault) and cause.aspect == "values" and not notable(rest):
            return None
        for finding in bucket.known:
            known = finding.identity.trigger
            if known == trigger or not is_same(finding, rest | (known - without_dtypes(known))):
                continue
            with np.errstate(all="ignore"):
                crossed = typed_like(small.case, finding.case), typed_like(finding.case, small.case)
            if all(
                is_well_typed(case)
                and is_valid(case)
                and self._executor.examine(case, small.target).signature == small.signature
                for case in crossed
            ):
                bucket.aliases[trigger] = finding
                return finding
        return None

    def _known_as(self, small: Result, trigger: frozenset[str]) -> Finding | None:
        bucket = self._buckets.bucket(small)
        same = next((finding for finding in bucket.known if is_same(finding, trigger)), None)
        same = same or self._in_other_dtypes(small, trigger, bucket)
        if same or not small.target.kernel:
            return same
        return same_instability(small, trigger, self._buckets.known(), partial(self._rerun, like=small))

    def _otherwise(self, failed: FailedCase | None, result: Result, again: Result) -> Conclusion | None:
        """For a case that a new worker has run with care, and that has not failed as it did."""
        shown = again.base_result or again
        if not shown.verdict.failure:
            was_slow = result.failure.hangs and again.outcome.seconds > HANG_SECONDS / 2
            # Only now is it asked whether the inputs arrive, and the baseline is given a second look.
            is_excused = again.verdict is UNHELD or again.verdict.status == "failed"
            return Conclusion() if was_slow or is_excused else None
        # Stray memory gives any wrong value, or a crash. But a wrong value does not account for a fault.
        accounts = again.base_result or shown.is_crash or not isinstance(result.failure.cause, Fault)
        is_as_bad = shown.failure.inexact <= result.failure.inexact
        return Conclusion(other=shown) if accounts and is_as_bad and self._may_move(failed) else None

    def _may_move(self, failed: FailedCase | None) -> bool:
        return not failed or failed.moves < _MOST_MOVES

    def _is_steady(self, final: Result) -> bool:
        target_workers = self._executor.workers[final.target]
        is_dear = (
            final.failure.hangs
            or final.case.probe == HUGE
            or not target_workers.worker(final.case.op).is_cheap
        )
        return is_dear or target_workers.live_target.transforms or sequences.is_steady(self._executor, final)

    def _as_finding(self, failed: FailedCase | None, final: Result, finished: bool) -> Conclusion | None:
        """Of a shrunk case that fails in every new worker. It is unconfirmed if its reproducer does not."""
        assert final.signature
        trigger, entry = self._recorder.trigger(final), failed.entry if failed else None
        identity, bucket = Identity(final.signature, trigger), self._buckets.bucket(final)
        # Had this finding been known first, it would have explained the case of that entry.
        earlier = self._buckets.unsteady(final)
        if (
            not entry
            and earlier
            and earlier.evidence != CONFIRMED
            and trigger <= shown_by(earlier.case, True)
        ):
            entry = earlier
        may_repeat = not (final.failure.hangs or final.case.probe in (DETERMINISM, HUGE))
        for sequence in (ALONE, CallSequence(repeats=_SCRIPT_REPEATS)) if may_repeat else (ALONE,):
            if finding := self._recorder.confirmed(final, identity, finished, entry, sequence):
                self._buckets.learn(finding)
                return Conclusion(finding, trigger=trigger, is_new=True)
        if not failed:
            return None
        finding = earlier or self._recorder.unconfirmed(final, self._seen(final), entry)
        self._buckets.learn(finding)
        bucket.aliases[trigger] = finding
        return Conclusion(finding, trigger=trigger)

    def _seen(self, result: Result) -> Rate:
        """How often its op has failed like it in the search."""
        failures = max(self._buckets.bucket(result).failures, 1)
        return Rate(failures, max(self._runs.get((result.target, result.case.op), 0), failures))

    def _shrunk_and_told(self, failed: FailedCase | None, start: Result, nested: bool) -> Conclusion | None:
        """None if the shrunk case does not fail by itself each time."""
        bucket, target_workers = self._buckets.bucket(start), self._executor.workers[start.target]
        # A failure that depends on what earlier cases left in memory needs a fresh worker for every step.
        for fresh in (False,) if target_workers.live_target.adapter.mode else (False, True):
            small, finished = self._shrunk(failed, start, fresh)
            trigger = self._recorder.trigger(small)
            if self._may_move(failed) and (other := self._wrong_result_behind(small)):
                return Conclusion(other=other, trigger=trigger)
            # A simpler trigger of the same bug must be known first, to take this one in.
            if finished and not nested and (rival := bucket.take_without(trigger, small.failure.inexact)):
                self._buckets.examine(rival, nested=True)
            if same := self._known_as(small, trigger):
                return Conclusion(same, trigger=trigger)
            if not finished and bucket.known:
                # Half shrunk, it cannot be told from those.
                raise Interrupted
            final = self._in_new_worker(small)
            if final.signature == small.signature:
                return self._as_finding(failed, final, finished) if self._is_steady(final) else None
            if small.failure.hangs:
                return self._unshrunk_hang(failed, start)
            if not target_workers.worker(small.case.op).is_cheap:
                break
        return None

    def _unshrunk_hang(self, failed: FailedCase | None, result: Result) -> Conclusion | None:
        """Shrinking has short timeouts, and may have ended on a case that is only slow. So may this be."""
        again = self._in_new_worker(result)
        if again.signature == result.signature:
            return self._as_finding(failed, again, finished=False)
        return self._otherwise(failed, result, again)

    def _pack_of(self, result: Result) -> Result | None:
        """For a case that fails only beside others: its pack, if that fails again."""
        pack = result.outcome.pack and tidied(result.outcome.pack)
        whole = pack and self._executor.examine(pack, result.target)
        return whole if whole and whole.verdict.failure else None

    def investigate(self, failed: FailedCase, nested: bool) -> Conclusion:
        """Raises `Interrupted` if time runs out before anything can be said."""
        result = failed.result
        if self._may_move(failed) and (other := self._variation(result)):
            return Conclusion(other=other)
        # Waiting for a hang is dear, so only the shrunk case is confirmed.
        start = result if result.failure.hangs else self._in_new_worker(result)
        if start.signature == result.signature:
            conclusion = self._shrunk_and_told(failed, start, nested)
        elif self._may_move(failed) and (pack := self._pack_of(result)):
            conclusion = Conclusion(other=pack)
        else:
            conclusion = self._otherwise(failed, result, start)
        return conclusion or self._unsteady(failed, result)

    def reconsider(self, sample: Result) -> Result | None:
        """Shrink a recognised failure in full, in case it hides another. Returns one of another signature."""
        if other := self._variation(sample):
            return other
        start = sample if sample.failure.hangs else self._in_new_worker(sample)
        conclusion = (
            self._shrunk_and_told(None, start, False) if start.signature == sample.signature else None
        )
        return conclusion.other if conclusion else None

    def _search(self, result: Result) -> SequenceSearch:
        assert result.signature
        return SequenceSearch(self._executor, result.target, result.signature, self._out_of_time)

    def _known_damage(self, result: Result, suspects: Iterable[Case]) -> Finding | None:
        """For a death by a stray access: the finding of that kind whose trigger one of `suspects` has."""
        if result.failure.symptom != symptoms.STRAY_ACCESS:
            return None
        straying = [
            finding
            for finding in self._buckets.known()
            if (finding.target.kind, finding.identity.signature.symptom)
            == (result.target.kind, symptoms.STRAY_ACCESS)
        ]
        matches = (
            finding
            for case in suspects
            for finding in straying
            if finding.op == case.op and finding.identity.trigger <= features(case)
        )
        return next(matches, None)

    def _of_several_calls(self, found: Reproduction, replaced: Finding | None) -> Conclusion | None:
        result, unsteady = found.result, self._buckets.unsteady(found.result)
        assert result.signature
        if known := self._known_damage(result, [result.case]):
            return Conclusion(known)
        if unsteady and unsteady.evidence == CONFIRMED:
            return Conclusion(unsteady)
        identity = Identity(
            result.signature, frozenset({SEVERAL_CALLS}) | inexactness(result.failure.inexact)
        )
        tried = [found.sequence]
        if result.failure.symptom == symptoms.STRAY_ACCESS and found.sequence.repeats < _SCRIPT_REPEATS:
            tried.append(replace(found.sequence, repeats=_SCRIPT_REPEATS))
        for sequence in tried:
            if finding := self._recorder.confirmed(result, identity, True, replaced, sequence, found.rate):
                self._buckets.learn(finding)
                return Conclusion(finding, is_new=True)
        return None

    def _unsteady(self, failed: FailedCase, result: Result) -> Conclusion:
        """For a failure that its case alone does not show each time."""
        bucket = self._buckets.bucket(result)
        known = self._buckets.unsteady(result)
        if known and (
            known.evidence == CONFIRMED or result.case.is_graph or bucket.searches >= _MOST_SEARCHES
        ):
            return Conclusion(known)
        bucket.searches += 1
        seen = self._seen(result)
        search = self._search(result)
        found = search.by_repeating(result.case, seen) or search.by_history(result)
        if found:
            found = found._replace(result=replace(found.result, seen=result.seen, tolerated=result.tolerated))
            # Damage that is pinned on another op is no reason to give up this op's entry.
            replaced = known if known and known.op == found.result.case.op else None
            conclusion = self._of_several_calls(found, replaced or failed.entry)
            if conclusion and conclusion.finding:
                if conclusion.finding.identity.signature != result.signature:
                    bucket.unsteady.append(conclusion.finding)
                return conclusion
        history = result.outcome.history.cases if result.outcome.history else ()
        if damage := self._known_damage(result, [result.case, *reversed(history)]):
            return Conclusion(damage)
        if self._out_of_time():
            raise Interrupted
        if known or found:
            # What an earlier search, or a script, could not show will hardly be shown by the next.
            bucket.searches += 1 if known and not found else _MOST_SEARCHES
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

    def resumed(self, entry: Finding, target: Target) -> Result | None:
        """The failure of an unexamined entry. If there is none, the entry is unconfirmed or excused."""
        again = self._executor.examine(entry.case, target, fresh=True, timeout_scale=CONFIRMING_TIMEOUT_SCALE)
        if (shown := again.base_result or again).verdict.failure:
            return shown
        is_hang = entry.identity.signature.symptom == symptoms.HANG
        if again.verdict.status in ("failed", "unsupported") or (
            is_hang and again.outcome.seconds > HANG_SECONDS / 2
        ):
            self._recorder.resolve(entry)
            return None
        search = SequenceSearch(self._executor, target, entry.identity.signature, self._out_of_time)
        if failure := search.first_failure(entry.case):
            return failure
        if self._out_of_time():
            raise Interrupted
        self._buckets.learn(self._recorder.not_repeated(entry, Rate(1, 1 + search.rate.runs)))
        return None

    def shrink_again(self, finding: Finding, result: Result) -> None:
        assert result.signature
        if SEVERAL_CALLS in finding.identity.trigger:
            found = self._search(result).shrunk(Reproduction(result, finding.sequence, finding.rate))
            self._recorder.confirmed(found.result, finding.identity, True, None, found.sequence, found.rate)
            return
        small, finished = self._shrunk(None, result, fresh=False)
        if (final := self._in_new_worker(small)).signature == small.signature:
            self._as_finding(None, final, finished)
