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
from fuzzops.core.features import (
    features,
    notable,
    removable,
    shown_by,
    slightness,
    without_dtypes,
    without_gradients,
)
from fuzzops.core.finding import ALONE, CONFIRMED, SEVERAL_CALLS, CallSequence, Finding, Identity, Rate
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.core.target import Target
from fuzzops.execute.executor import Examiner
from fuzzops.execute.timeouts import HANG_SECONDS
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.compile_budget import Thrift
from fuzzops.shrink.dtypes import typed_like
from fuzzops.shrink.graph import tidied
from fuzzops.shrink.shrinker import Shrinker, without
from fuzzops.shrink.values import generic
from fuzzops.triage import sequences
from fuzzops.triage.buckets import Docket, is_same
from fuzzops.triage.instability import same_instability
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.recording import CONFIRMING_PATIENCE, Recorder
from fuzzops.triage.sequences import Reproduction, SequenceSearch

_OF_VALUES = ("forward", "gradient", "variants")
# A multiple of the time after which a call counts as hung.
_SHRINKING_PATIENCE = 0.2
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


class Dockets(Protocol):
    """What an investigation needs of triage."""

    ledger: Ledger

    def docket(self, result: Result) -> Docket: ...
    def known(self, op: str = "") -> list[Finding]: ...
    def unsteady(self, result: Result) -> Finding | None: ...
    def learn(self, finding: Finding) -> None: ...
    def examine(self, failed: FailedCase, nested: bool = False) -> None: ...


class Investigator:
    def __init__(
        self,
        examiner: Examiner,
        recorder: Recorder,
        out_of_time: Callable[[], bool],
        dockets: Dockets,
        runs: Mapping[tuple[Target, str], int],
    ) -> None:
        """`runs` has the cases of the search so far, by target and op."""
        self._examiner, self._recorder, self._out_of_time = examiner, recorder, out_of_time
        self._dockets, self._runs = dockets, runs

    def _rerun(self, case: Case, like: Result, fresh: bool = False) -> Result:
        patience = _SHRINKING_PATIENCE if like.failure.hangs else 1.0
        again = self._examiner.examine(case, like.target, fresh=fresh, patience=patience)
        return replace(again, tolerated=like.tolerated)

    def _in_new_worker(self, result: Result) -> Result:
        again = self._examiner.examine(result.case, result.target, fresh=True, patience=CONFIRMING_PATIENCE)
        return replace(again, tolerated=result.tolerated, seen=result.seen)

    def unexplained(self, result: Result) -> Result | None:
        """Take known triggers away while the case still fails. What then still fails is another bug."""
        for _ in range(8):
            if not (match := self._dockets.docket(result).matching(result)):
                return result
            reruns = (self._rerun(case, result) for case in without(result.case, removable(match[0])))
            if not (
                failing := next((rerun for rerun in reruns if rerun.complaint == result.complaint), None)
            ):
                break
            result = failing
        return None

    def _shrunk(self, failed: FailedCase | None, start: Result, fresh: bool) -> tuple[Result, bool]:
        # Shrinking may move to another input's gradient, but not to one that is known to be always wrong.
        triggers = [finding.identity.trigger for finding in self._dockets.docket(start).known]
        shunned = [t for t in triggers if not without_gradients(t) and not t <= features(start.case)]
        thrift = Thrift() if self._examiner.crews[start.target].station.is_slow else None
        run = partial(self._rerun, like=start, fresh=fresh)
        shrinker = Shrinker(start, run, self._out_of_time, shunned, thrift)
        try:
            finished = shrinker.shrink()
        finally:
            if failed:
                self._dockets.ledger.note_progress(failed, replace(shrinker.best, seen=start.seen))
        return replace(shrinker.best, seen=start.seen), finished

    def _wrong_result_behind(self, result: Result) -> Result | None:
        """A wrong gradient is no bug of its own if the result is wrong too, and only its values hid that."""
        cause = result.failure.cause
        if result.case.probe or isinstance(cause, Fault) or cause.slot == 0:
            return None
        if not is_valid(case := generic(result.case)):
            return None
        other = self._examiner.examine(case, result.target)
        if not other.complaint or isinstance(cause := other.failure.cause, Fault):
            return None
        return other if cause.slot == 0 and not cause.slight else None

    def _variation(self, result: Result) -> Result | None:
        """Values that are wrong in a new way each time are a matter for the `determinism` check."""
        asked = DETERMINISM in self._examiner.checks and result.failure.check in _OF_VALUES
        if not asked or isinstance(result.failure.cause, Fault):
            return None
        again = self._examiner.examine(replace(result.case, probe=DETERMINISM), result.target)
        return (
            replace(again, seen=result.seen)
            if again.complaint and again.failure.check == DETERMINISM
            else None
        )

    def _in_other_dtypes(self, small: Result, trigger: frozenset[str], docket: Docket) -> Finding | None:
        """The finding of which `small` is only another dtype: each case fails in the dtypes of the other.

        A wrong value that needs nothing but a dtype is left apart, since nothing else ties the two.
        """
        rest, cause = without_dtypes(trigger), small.failure.cause
        if not isinstance(cause, Fault) and cause.aspect == "values" and not notable(rest):
            return None
        for finding in docket.known:
            known = finding.identity.trigger
            if known == trigger or not is_same(finding, rest | (known - without_dtypes(known))):
                continue
            with np.errstate(all="ignore"):
                crossed = typed_like(small.case, finding.case), typed_like(finding.case, small.case)
            if all(
                is_well_typed(case)
                and is_valid(case)
                and self._examiner.examine(case, small.target).complaint == small.complaint
                for case in crossed
            ):
                docket.aliases[trigger] = finding
                return finding
        return None

    def _known_as(self, small: Result, trigger: frozenset[str]) -> Finding | None:
        docket = self._dockets.docket(small)
        same = next((finding for finding in docket.known if is_same(finding, trigger)), None)
        same = same or self._in_other_dtypes(small, trigger, docket)
        if same or not small.target.kernel:
            return same
        return same_instability(small, trigger, self._dockets.known(), partial(self._rerun, like=small))

    def _otherwise(self, failed: FailedCase | None, result: Result, again: Result) -> Conclusion | None:
        """For a case that a new worker has run with care, and that has not failed as it did."""
        shown = again.plainer or again
        if not shown.verdict.failure:
            was_slow = result.failure.hangs and again.outcome.seconds > HANG_SECONDS / 2
            # Only now is it asked whether the inputs arrive, and the baseline is given a second look.
            is_excused = again.verdict is UNHELD or again.verdict.status == "failed"
            return Conclusion() if was_slow or is_excused else None
        # Stray memory gives any wrong value, or a crash. But a wrong value does not account for a fault.
        accounts = again.plainer or shown.is_crash or not isinstance(result.failure.cause, Fault)
        is_as_bad = shown.failure.slight <= result.failure.slight
        return Conclusion(other=shown) if accounts and is_as_bad and self._may_move(failed) else None

    def _may_move(self, failed: FailedCase | None) -> bool:
        return not failed or failed.moves < _MOST_MOVES

    def _is_steady(self, final: Result) -> bool:
        crew = self._examiner.crews[final.target]
        is_dear = final.failure.hangs or final.case.probe == HUGE or not crew.worker(final.case.op).is_cheap
        return is_dear or crew.station.transforms or sequences.is_steady(self._examiner, final)

    def _as_finding(self, failed: FailedCase | None, final: Result, finished: bool) -> Conclusion | None:
        """Of a shrunk case that fails in every new worker. It is unconfirmed if its reproducer does not."""
        assert final.complaint
        trigger, entry = self._recorder.trigger(final), failed.entry if failed else None
        identity, docket = Identity(final.complaint, trigger), self._dockets.docket(final)
        # Had this finding been known first, it would have explained the case of that entry.
        earlier = self._dockets.unsteady(final)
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
                self._dockets.learn(finding)
                return Conclusion(finding, trigger=trigger, is_new=True)
        if not failed:
            return None
        finding = earlier or self._recorder.unconfirmed(final, self._seen(final), entry)
        self._dockets.learn(finding)
        docket.aliases[trigger] = finding
        return Conclusion(finding, trigger=trigger)

    def _seen(self, result: Result) -> Rate:
        """How often its op has failed like it in the search."""
        failures = max(self._dockets.docket(result).failures, 1)
        return Rate(failures, max(self._runs.get((result.target, result.case.op), 0), failures))

    def _shrunk_and_told(self, failed: FailedCase | None, start: Result, nested: bool) -> Conclusion | None:
        """None if the shrunk case does not fail by itself each time."""
        docket, crew = self._dockets.docket(start), self._examiner.crews[start.target]
        # A failure that depends on what earlier cases left in memory needs a fresh worker for every step.
        for fresh in (False,) if crew.station.adapter.mode else (False, True):
            small, finished = self._shrunk(failed, start, fresh)
            trigger = self._recorder.trigger(small)
            if self._may_move(failed) and (other := self._wrong_result_behind(small)):
                return Conclusion(other=other, trigger=trigger)
            # A plainer trigger of the same bug must be known first, to take this one in.
            if finished and not nested and (rival := docket.take_without(trigger, small.failure.slight)):
                self._dockets.examine(rival, nested=True)
            if same := self._known_as(small, trigger):
                return Conclusion(same, trigger=trigger)
            if not finished and docket.known:
                # Half shrunk, it cannot be told from those.
                raise Interrupted
            final = self._in_new_worker(small)
            if final.complaint == small.complaint:
                return self._as_finding(failed, final, finished) if self._is_steady(final) else None
            if small.failure.hangs:
                return self._unshrunk_hang(failed, start)
            if not crew.worker(small.case.op).is_cheap:
                break
        return None

    def _unshrunk_hang(self, failed: FailedCase | None, result: Result) -> Conclusion | None:
        """Shrinking has little patience, and may have ended on a case that is only slow. So may this be."""
        again = self._in_new_worker(result)
        if again.complaint == result.complaint:
            return self._as_finding(failed, again, finished=False)
        return self._otherwise(failed, result, again)

    def _pack_of(self, result: Result) -> Result | None:
        """For a case that fails only beside others: its pack, if that fails again."""
        pack = result.outcome.pack and tidied(result.outcome.pack)
        whole = pack and self._examiner.examine(pack, result.target)
        return whole if whole and whole.verdict.failure else None

    def investigate(self, failed: FailedCase, nested: bool) -> Conclusion:
        """Raises `Interrupted` if time runs out before anything can be said."""
        result = failed.result
        if self._may_move(failed) and (other := self._variation(result)):
            return Conclusion(other=other)
        # Waiting for a hang is dear, so only the shrunk case is confirmed.
        start = result if result.failure.hangs else self._in_new_worker(result)
        if start.complaint == result.complaint:
            conclusion = self._shrunk_and_told(failed, start, nested)
        elif self._may_move(failed) and (pack := self._pack_of(result)):
            conclusion = Conclusion(other=pack)
        else:
            conclusion = self._otherwise(failed, result, start)
        return conclusion or self._unsteady(failed, result)

    def reconsider(self, sample: Result) -> Result | None:
        """Shrink a recognised failure in full, in case it hides another. Returns one of another complaint."""
        if other := self._variation(sample):
            return other
        start = sample if sample.failure.hangs else self._in_new_worker(sample)
        conclusion = (
            self._shrunk_and_told(None, start, False) if start.complaint == sample.complaint else None
        )
        return conclusion.other if conclusion else None

    def _search(self, result: Result) -> SequenceSearch:
        assert result.complaint
        return SequenceSearch(self._examiner, result.target, result.complaint, self._out_of_time)

    def _known_damage(self, result: Result, suspects: Iterable[Case]) -> Finding | None:
        """For a death by a stray access: the finding of that kind whose trigger one of `suspects` has."""
        if result.failure.symptom != symptoms.STRAY_ACCESS:
            return None
        straying = [
            finding
            for finding in self._dockets.known()
            if (finding.target.kind, finding.identity.complaint.symptom)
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
        result, unsteady = found.result, self._dockets.unsteady(found.result)
        assert result.complaint
        if known := self._known_damage(result, [result.case]):
            return Conclusion(known)
        if unsteady and unsteady.evidence == CONFIRMED:
            return Conclusion(unsteady)
        identity = Identity(result.complaint, frozenset({SEVERAL_CALLS}) | slightness(result.failure.slight))
        tried = [found.sequence]
        if result.failure.symptom == symptoms.STRAY_ACCESS and found.sequence.repeats < _SCRIPT_REPEATS:
            tried.append(replace(found.sequence, repeats=_SCRIPT_REPEATS))
        for sequence in tried:
            if finding := self._recorder.confirmed(result, identity, True, replaced, sequence, found.rate):
                self._dockets.learn(finding)
                return Conclusion(finding, is_new=True)
        return None

    def _unsteady(self, failed: FailedCase, result: Result) -> Conclusion:
        """For a failure that its case alone does not show each time."""
        docket = self._dockets.docket(result)
        known = self._dockets.unsteady(result)
        if known and (
            known.evidence == CONFIRMED or result.case.is_graph or docket.searches >= _MOST_SEARCHES
        ):
            return Conclusion(known)
        docket.searches += 1
        seen = self._seen(result)
        search = self._search(result)
        found = search.by_repeating(result.case, seen) or search.by_history(result)
        if found:
            found = found._replace(result=replace(found.result, seen=result.seen, tolerated=result.tolerated))
            # Damage that is pinned on another op is no reason to give up this op's entry.
            replaced = known if known and known.op == found.result.case.op else None
            conclusion = self._of_several_calls(found, replaced or failed.entry)
            if conclusion and conclusion.finding:
                if conclusion.finding.identity.complaint != result.complaint:
                    docket.unsteady.append(conclusion.finding)
                return conclusion
        history = result.outcome.history.cases if result.outcome.history else ()
        if damage := self._known_damage(result, [result.case, *reversed(history)]):
            return Conclusion(damage)
        if self._out_of_time():
            raise Interrupted
        if known or found:
            # What an earlier search, or a script, could not show will hardly be shown by the next.
            docket.searches += 1 if known and not found else _MOST_SEARCHES
        if known:
            return Conclusion(known)
        if found:
            finding = self._recorder.unconfirmed(
                found.result, found.rate or seen, failed.entry, found.sequence
            )
        else:
            rate = Rate(seen.failed + search.rate.failed, seen.runs + search.rate.runs)
            finding = self._recorder.unconfirmed(result, rate, failed.entry)
        self._dockets.learn(finding)
        return Conclusion(finding)

    def resumed(self, entry: Finding, target: Target) -> Result | None:
        """The failure of an unexamined entry. If there is none, the entry is unconfirmed or excused."""
        again = self._examiner.examine(entry.case, target, fresh=True, patience=CONFIRMING_PATIENCE)
        if (shown := again.plainer or again).verdict.failure:
            return shown
        is_hang = entry.identity.complaint.symptom == symptoms.HANG
        if again.verdict.status in ("failed", "unsupported") or (
            is_hang and again.outcome.seconds > HANG_SECONDS / 2
        ):
            self._recorder.resolve(entry)
            return None
        search = SequenceSearch(self._examiner, target, entry.identity.complaint, self._out_of_time)
        if failure := search.first_failure(entry.case):
            return failure
        if self._out_of_time():
            raise Interrupted
        self._dockets.learn(self._recorder.not_repeated(entry, Rate(1, 1 + search.rate.runs)))
        return None

    def shrink_again(self, finding: Finding, result: Result) -> None:
        assert result.complaint
        if SEVERAL_CALLS in finding.identity.trigger:
            found = self._search(result).shrunk(Reproduction(result, finding.sequence, finding.rate))
            self._recorder.confirmed(found.result, finding.identity, True, None, found.sequence, found.rate)
            return
        small, finished = self._shrunk(None, result, fresh=False)
        if (final := self._in_new_worker(small)).complaint == small.complaint:
            self._as_finding(None, final, finished)
