"""Takes one failure through the stages of triage: isolate, confirm, shrink, identify, record.

No stage closes the failure in the ledger. So if one raises, or the job is killed, the failure is still
open, and is stored as unexamined.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fuzzops.checks.result import Result
from fuzzops.core.features import feature, features
from fuzzops.core.finding import ALONE, CONFIRMED, SEVERAL_CALLS, CallSequence, Finding, Identity
from fuzzops.core.probes import DETERMINISM, HUGE, LONG
from fuzzops.core.triggers import shown_by, without_gradients
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.shrink.compile_budget import CompileBudget
from fuzzops.shrink.shrinker import Shrinker
from fuzzops.triage import confirm, dedup, isolate
from fuzzops.triage.buckets import Buckets
from fuzzops.triage.conclusion import EXCUSED, Conclusion
from fuzzops.triage.intermittent import IntermittentInvestigator
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.recording import SCRIPT_REPEATS, Recorder

# Two failures can each turn out to be the other.
_MOST_MOVES = 3


class Shrunk(NamedTuple):
    result: Result
    trigger: frozenset[str]
    is_finished: bool
    """False if time ran out."""


def _may_move(failed: FailedCase | None) -> bool:
    return not failed or failed.moves < _MOST_MOVES


class Investigator:
    """Where `failed` is None, the failure is explained already, and only a new finding is of interest."""

    def __init__(
        self,
        executor: Executor,
        recorder: Recorder,
        buckets: Buckets,
        ledger: Ledger,
        out_of_time: Callable[[], bool],
    ) -> None:
        self._executor, self._recorder, self._out_of_time = executor, recorder, out_of_time
        self._buckets, self._ledger = buckets, ledger
        self._intermittent = IntermittentInvestigator(executor, recorder, buckets, out_of_time)

    def investigate(
        self, failed: FailedCase, before_identifying: Callable[[Shrunk], None] = lambda small: None
    ) -> Conclusion:
        """Raises `Interrupted` if time runs out before anything can be said."""
        result = failed.result
        return self._stages(failed, result, before_identifying) or self._intermittent.conclude(failed, result)

    def reconsider(self, sample: Result, before_identifying: Callable[[Shrunk], None]) -> Result | None:
        """Shrink a recognised failure in full, in case it hides another. Returns one of another signature."""
        conclusion = self._stages(None, sample, before_identifying)
        return conclusion.other if conclusion else None

    def record_unspared(self, entry: Finding, result: Result) -> None:
        """For a case near that of `entry`, which used to pass. Shrinking would only lead back to `entry`."""
        shown = shown_by(result.case, result.failure.inexact)
        later = (known for known in self._buckets.of(result).known if known.identity != entry.identity)
        if any(
            not known.identity.trigger <= entry.identity.trigger and known.identity.trigger <= shown
            for known in later
        ):
            return
        final = confirm.in_new_worker(self._executor, result)
        if final.signature == result.signature and confirm.is_steady(self._executor, final):
            self._record(None, final, is_shrunk=True)

    def shrink_again(self, finding: Finding, result: Result) -> None:
        if SEVERAL_CALLS in finding.identity.trigger:
            self._intermittent.shrink_again(finding, result)
            return
        small = self._shrink(None, result, fresh=False)
        if (final := confirm.in_new_worker(self._executor, small.result)).signature == result.signature:
            self._record(None, final, small.is_finished)

    def _stages(
        self, failed: FailedCase | None, result: Result, before_identifying: Callable[[Shrunk], None]
    ) -> Conclusion | None:
        """None if the case, or what it shrinks to, does not fail by itself each time."""
        executor = self._executor
        for behind in (isolate.varying_values, isolate.failing_other_call) if _may_move(failed) else ():
            if other := behind(executor, result):
                return Conclusion(other=other)

        start = confirm.before_shrinking(executor, result)
        if start.signature != result.signature:
            return self._not_confirmed(failed, start) if failed else None

        for fresh in self._ways_to_shrink(start):
            small = self._shrink(failed, start, fresh)
            for behind in (isolate.wrong_result, isolate.any_other_call) if _may_move(failed) else ():
                if other := behind(executor, small.result):
                    return Conclusion(other=other, trigger=small.trigger)

            before_identifying(small)
            if known := self._identify(small):
                return Conclusion(known, trigger=small.trigger)

            final = confirm.in_new_worker(executor, small.result)
            if final.signature == result.signature:
                return (
                    self._record(failed, final, small.is_finished)
                    if confirm.is_steady(executor, final)
                    else None
                )
            if result.failure.hangs:
                return self._unshrunk_hang(failed, start)
        return None

    def _not_confirmed(self, failed: FailedCase, again: Result) -> Conclusion | None:
        if _may_move(failed) and (pack := isolate.failing_pack(self._executor, failed.result)):
            return Conclusion(other=pack)
        return _changed(failed, failed.result, again)

    def _unshrunk_hang(self, failed: FailedCase | None, result: Result) -> Conclusion | None:
        """Shrinking has short timeouts, and may have ended on a case that is only slow. So may this be."""
        again = confirm.in_new_worker(self._executor, result)
        if again.signature == result.signature:
            return self._record(failed, again, is_shrunk=False)
        return _changed(failed, result, again)

    def _ways_to_shrink(self, start: Result) -> Iterator[bool]:
        """Whether each step gets a new worker: a failure needs that if it depends on what lies in memory."""
        yield False
        target_workers = self._executor.workers[start.target]
        if not target_workers.live_target.adapter.mode and target_workers.worker(start.case.op).is_cheap:
            yield True

    def _shrink(self, failed: FailedCase | None, start: Result, fresh: bool) -> Shrunk:
        # Shrinking may move to another input's gradient, but not to one that is known to be always wrong.
        known, own = (
            [finding.identity.trigger for finding in self._buckets.of(start).known],
            features(start.case),
        )
        other_triggers = [
            trigger for trigger in known if not without_gradients(trigger) and not trigger <= own
        ]
        live_target = self._executor.workers[start.target].live_target
        compile_budget = CompileBudget() if live_target.is_slow else None
        run = partial(confirm.run_edited, self._executor, start, fresh=fresh)
        shrinker = Shrinker(
            start, run, self._out_of_time, other_triggers, compile_budget, live_target.limits.inputs
        )
        try:
            is_finished = shrinker.shrink()
        finally:
            best = replace(shrinker.best, seen=start.seen)
            if failed:
                self._ledger.note_progress(failed, best)
        return Shrunk(best, self._recorder.trigger(best), is_finished)

    def _identify(self, small: Shrunk) -> Finding | None:
        """The known finding that is the same bug."""
        result, trigger, bucket = small.result, small.trigger, self._buckets.of(small.result)
        run = partial(self._executor.examine, target=result.target)
        # A second bug in another input does not make the first one new.
        placed = trigger | {name for name in features(result.case) if feature(name).kind == "place"}
        if same := next((finding for finding in bucket.known if dedup.is_same(finding, placed)), None):
            return same
        if same := dedup.same_in_other_dtypes(result, trigger, bucket.known, run):
            bucket.further_triggers[trigger] = same
            return same
        if bucket.known and not small.is_finished:
            # Half shrunk, it cannot be told from those.
            raise Interrupted
        return None

    def _record(self, failed: FailedCase | None, final: Result, is_shrunk: bool) -> Conclusion | None:
        """A case that fails in every new worker. It is unconfirmed if its reproducer does not."""
        assert final.signature
        trigger, replaced = self._recorder.trigger(final), failed.entry if failed else None
        identity, earlier = Identity(final.signature, trigger), self._buckets.intermittent(final)
        # Had this finding been known first, it would have explained the case of that entry.
        if earlier and earlier.evidence != CONFIRMED and trigger <= shown_by(earlier.case, inexact=True):
            replaced = replaced or earlier
        may_repeat = not (final.failure.hangs or final.case.probe in (DETERMINISM, HUGE, LONG))
        for sequence in (ALONE, CallSequence(repeats=SCRIPT_REPEATS)) if may_repeat else (ALONE,):
            if finding := self._recorder.confirmed(final, identity, is_shrunk, replaced, sequence):
                self._buckets.learn(finding)
                return Conclusion(finding, trigger=trigger, is_new=True)
        if not failed:
            return None
        finding = earlier or self._recorder.unconfirmed(final, self._buckets.rate(final), replaced)
        self._buckets.learn(finding)
        self._buckets.of(final).further_triggers[trigger] = finding
        return Conclusion(finding, trigger=trigger)


def _changed(failed: FailedCase | None, result: Result, again: Result) -> Conclusion | None:
    """For a case that has not failed in a new worker as it did."""
    if confirm.is_excused(result, again):
        return EXCUSED
    other = confirm.failure_instead(result, again)
    return Conclusion(other=other) if other and _may_move(failed) else None
