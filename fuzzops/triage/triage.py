"""Takes in a job's failures, and chooses which is examined next. `investigation.py` has the stages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import HANG
from fuzzops.core.finding import MARKS, Finding, Rate, Signature
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.core.triggers import inexactness, shown_by
from fuzzops.engine.events import Found, Member, Recognised, Resolved
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.triage import confirm, evidence, isolate, nearby
from fuzzops.triage.buckets import LONGEST_WAIT, USUAL_WAIT, Buckets, FailureBucket
from fuzzops.triage.conclusion import Conclusion
from fuzzops.triage.graphs import GraphIsolator
from fuzzops.triage.grouping.grouper import Grouper
from fuzzops.triage.histories import Histories
from fuzzops.triage.investigation import Investigator, Shrunk
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.membership import MOST_STORED
from fuzzops.triage.recording import Recorder
from fuzzops.triage.sequences import SequenceSearch


class Triage:
    def __init__(
        self,
        executor: Executor,
        emit: Callable[[Found | Member | Recognised | Resolved], None],
        out_of_time: Callable[[], bool],
        settings: Settings,
    ) -> None:
        self._executor, self._emit, self._out_of_time = executor, emit, out_of_time
        self.grouper = Grouper(executor)
        self._recorder = Recorder(executor, emit, out_of_time, settings, self.grouper)
        self._counted: set[Signature | None] = set()
        self.ledger = Ledger(emit, self._recorder.as_unexamined, settings.stream)
        self._buckets = Buckets(self.ledger)
        self._isolator = GraphIsolator(executor, self.ledger, out_of_time)
        self._investigator = Investigator(executor, self._recorder, self._buckets, self.ledger, out_of_time)
        self._recognised: list[Result] = []
        self._histories = Histories()
        self._taken: FailedCase | None = None
        """The failure that last left its queue."""
        self._is_turn_of_graphs = False
        self.op = ""
        """That of the failure which was last examined."""

    def learn(self, finding: Finding) -> None:
        self._buckets.learn(finding)

    def learn_counted(self, entry: Finding) -> None:
        self._buckets.learn_counted(entry)

    def known(self, op: str = "") -> list[Finding]:
        """Those of `op`, or all."""
        return self._buckets.known(op)

    def replace_damaged_workers(self, op: str) -> None:
        """After calls of an op that damages memory. Other ops would fail of it, and be new each night."""
        for target, target_workers in self._executor.workers.items():
            if (
                self._buckets.damages_memory(op, target)
                and target_workers.worker(op).is_cheap
                and not target_workers.live_target.transforms
            ):
                self._executor.restart(target, op)

    def offer(self, results: Sequence[Result]) -> None:
        """Enter the failures of one batch in the ledger. Nothing is run."""
        failures = []
        for result in results:
            self._buckets.count_run(result)
            count, shown = int(result.verdict.status == "failed"), result.base_result or result
            if shown.verdict.failure:
                failures.append(self.ledger.open(shown, count))
            elif count:
                self.ledger.account(result, count, None)
        self._file(failures)
        self._histories.keep([failed.result.outcome for failed in failures if failed.is_open])

    def take_up(self, result: Result) -> None:
        """A failure that is no case of the search, as when a stored one fails in a new way."""
        self._file([self.ledger.open(result, 0)])

    def _file(self, failures: Iterable[FailedCase]) -> None:
        graphs, by_signature = list[FailedCase](), defaultdict[Signature | None, list[FailedCase]](list)
        for failed in failures:
            (graphs if failed.result.case.is_graph else by_signature[failed.result.signature]).append(failed)
        if graphs:
            self._isolator.offer(graphs, self.known())
        for group in by_signature.values():
            self._enqueue(group)

    def _enqueue(self, group: Sequence[FailedCase]) -> None:
        # A bug of all ops would take a search's time if it were shrunk in each.
        if not isinstance(group[0].result.failure.cause, Fault):
            group = [failed for failed in group if not self._close_by_fingerprint(failed, MOST_STORED)]
        if group and (recognised := self._buckets.add(group)):
            self._recognised.append(recognised)

    def _close_by_fingerprint(self, failed: FailedCase, least_known: int) -> bool:
        result = failed.result
        if not (match := self.grouper.recognise(result, least_known)):
            return False
        entry, why = match
        self.ledger.close(failed, entry)
        if result.signature not in self._counted and result.signature != entry.identity.signature:
            self._counted.add(result.signature)
            self._emit(Member(entry.identity, evidence.unshrunk_member(result, entry, why)))
        return True

    def _second_bug(self, recognised: Result) -> FailedCase | None:
        other = isolate.without_known_triggers(self._executor, recognised, self._buckets.of(recognised))
        return self.ledger.open(other, 0) if other else None

    def check_recognised(self) -> None:
        """Try some of the failures that a trigger has matched without it, since they may have two bugs."""
        while self._recognised:
            if second := self._second_bug(self._recognised.pop(0)):
                self._enqueue([second])

    def check_spared(self, entry: Finding, target: Target) -> None:
        """An entry that still fails must hide no bug that has come since."""
        for result in nearby.no_longer_spared(entry, partial(self._executor.examine, target=target)):
            self._investigator.record_unspared(entry, result)

    def resume(self, entry: Finding, target: Target) -> None:
        """Take up an unexamined entry of an earlier run. If it still fails, `step` examines it next."""
        self.op = entry.case.calls[-1].op
        if result := self._failure_of(entry, target):
            self._file([self.ledger.open(result, 0, entry)])
            self.age(result.case.op)

    def _failure_of(self, entry: Finding, target: Target) -> Result | None:
        """If there is none, the entry is excused, or is unconfirmed from now on."""
        signature, timeout_scale = entry.identity.signature, confirm.CONFIRMING_TIMEOUT_SCALE
        again = self._executor.examine(entry.case, target, fresh=True, timeout_scale=timeout_scale)
        if (shown := again.base_result or again).verdict.failure:
            return shown
        if again.verdict.status in ("failed", "unsupported") or (
            signature.symptom == HANG and confirm.is_slow(again)
        ):
            self._recorder.resolve(entry)
            return None
        search = SequenceSearch(self._executor, target, signature, self._out_of_time)
        if failure := search.first_failure(entry.case):
            return failure
        if self._out_of_time():
            raise Interrupted
        self.learn(self._recorder.not_repeated(entry, Rate(1, 1 + search.rate.runs)))
        return None

    def age(self, op: str = "", batches: int = LONGEST_WAIT) -> None:
        """Count so many `batches` of `op` as passed. With no op, of all of them."""
        for bucket in self._buckets.of_op(op):
            if bucket.queue:
                bucket.age += batches

    @property
    def has_entries(self) -> bool:
        """Whether any that `resume` has taken up is still waiting."""
        queues = [self._isolator.queue, *(bucket.queue for bucket in self._buckets.by_signature.values())]
        return any(failed.entry and failed.is_open for queue in queues for failed in queue)

    @property
    def _has_due_bucket(self) -> bool:
        return any(bucket.is_due for bucket in self._buckets.by_signature.values())

    @property
    def has_failures(self) -> bool:
        return bool(self._isolator.queue) or self._has_due_bucket

    @property
    def has_samples(self) -> bool:
        return any(bucket.sample for bucket in self._buckets.by_signature.values())

    def step(self) -> None:
        """Take one graph apart, or examine one failure. The two take turns.

        It leaves its queue first. So if this raises, the failure stays open and is not tried again.
        """
        self._is_turn_of_graphs = not self._is_turn_of_graphs
        if self._isolator.queue and (self._is_turn_of_graphs or not self._has_due_bucket):
            self._take_graph_apart()
            return
        signature, bucket = self._most_urgent()
        self.op = signature.op
        if not bucket.is_due:
            sample, bucket.sample = bucket.sample, None
            assert sample
            if other := self._investigator.reconsider(sample, self._examine_simpler):
                self.take_up(other)
        elif (failed := bucket.queue.pop(0)).is_open:
            self._taken = failed
            self._examine(failed)
        elif second := self._second_bug(failed.result):
            self._examine(second)

    def _take_graph_apart(self) -> None:
        self.op = self._isolator.queue[0].result.case.calls[-1].op
        for part in self._isolator.step(self.known()):
            self._enqueue([part])
            self.age(part.result.case.op, USUAL_WAIT)

    def _most_urgent(self) -> tuple[Signature, FailureBucket]:
        asked = {
            target.kind
            for target, target_workers in self._executor.workers.items()
            if not target_workers.live_target.is_base_mode
        }

        def urgency(pair: tuple[Signature, FailureBucket]) -> tuple[int, ...]:
            signature, bucket = pair
            return (
                not bucket.is_due,
                not any(failed.is_open for failed in bucket.queue),
                # What a simpler mode gets wrong was not asked about.
                signature.target not in asked,
                # The signature that has been examined least is the likeliest to be a new bug.
                len(bucket.known) + len(bucket.redundant),
                # A kernel's wrong result comes ahead of its wrong gradient, for which it may account.
                bool(signature.target.kernel) and signature.check != "forward",
            )

        buckets = self._buckets.by_signature.items()
        return min(
            ((signature, bucket) for signature, bucket in buckets if bucket.is_due or bucket.sample),
            key=urgency,
        )

    def _examine(self, failed: FailedCase) -> None:
        """One that is open, and in no queue."""
        result = failed.result
        conclusion = self._investigator.investigate(failed, self._examine_simpler)
        self._conclude(failed, conclusion)
        if conclusion.finding and conclusion.finding.identity.trigger & MARKS:
            self._examine_steadier(self._buckets.of(result))
        if not conclusion.is_new:
            needs = shown_by(result.case, result.failure.inexact)
            # What has excused one case says little of the others.
            if conclusion.finding or conclusion.other:
                needs &= conclusion.trigger
            self._buckets.note_redundant(failed, needs | inexactness(result.failure.inexact))
        self._buckets.close_matching(self._buckets.of(result))

    def _examine_steadier(self, bucket: FailureBucket) -> None:
        """Waiting failures may soon be counted with an intermittent one, which must hide no steady bug."""
        waiting = [failed for failed in bucket.queue if failed.is_open]
        if steadier := confirm.largest_that_repeats(self._executor, waiting):
            bucket.queue.remove(steadier)
            self._taken = steadier
            self._conclude(steadier, self._investigator.investigate(steadier))
            self._buckets.close_matching(bucket)

    def _examine_simpler(self, small: Shrunk) -> None:
        """A waiting failure with a simpler trigger must be known first, in case `small` is its bug."""
        bucket = self._buckets.of(small.result)
        if small.is_finished and (
            simpler := bucket.take_without(small.trigger, small.result.failure.inexact)
        ):
            self._conclude(simpler, self._investigator.investigate(simpler))
            self._buckets.close_matching(bucket)

    def _conclude(self, failed: FailedCase, conclusion: Conclusion) -> None:
        if conclusion.other:
            self._file([self.ledger.move(failed, conclusion.other)])
            if failed.entry:
                self.age(conclusion.other.case.op)
        else:
            self.ledger.close(failed, conclusion.finding)

    def abandon(self) -> None:
        """At the end of the job. What is open after this is unexamined."""
        # Another job may have found its bug while it was being shrunk here.
        if self._taken and self._taken.is_open:
            self._buckets.close_if_matching(self._taken)
        self._isolator.close_suspected(self.known())
        waiting = (failed for bucket in self._buckets.by_signature.values() for failed in bucket.queue)
        for failed in filter(None, (self._taken, *waiting)):
            if failed.is_open:
                self._close_by_fingerprint(failed, 1)

    def shrink_again(self, finding: Finding, result: Result) -> None:
        """A stored finding, with its failure. It is emitted anew if its smaller case fails too."""
        self._investigator.shrink_again(finding, result)
