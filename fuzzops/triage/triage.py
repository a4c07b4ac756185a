"""Sorts failures: puts the known ones down to their findings, and chooses which other is examined next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.core.features import inexactness, shown_by
from fuzzops.core.finding import Finding, Signature
from fuzzops.core.target import Target
from fuzzops.engine.events import Found, Recognised, Resolved
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.triage.buckets import LONGEST_WAIT, USUAL_WAIT, FailureBucket, unsteady_like
from fuzzops.triage.graphs import GraphIsolator
from fuzzops.triage.histories import Histories
from fuzzops.triage.investigation import Conclusion, Investigator
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.recording import Recorder

_LONGEST_PAUSE = 64
# Of one signature: the failures that wait by themselves, and their elements. More share the last one's fate.
_MOST_OPEN, _MOST_OPEN_ELEMENTS = 128, 2**22
# The recognised ones that are tried without their trigger. Each try of a crash costs a worker.
_MOST_CHECKED, _MOST_CHECKED_CRASHES = 24, 3
# Up to so many failures of a signature are examined one by one, even if no trigger ties them together.
_FEW_FAILURES = 32


class Triage:
    def __init__(
        self,
        executor: Executor,
        emit: Callable[[Found | Recognised | Resolved], None],
        out_of_time: Callable[[], bool],
        settings: Settings,
    ) -> None:
        self._executor = executor
        self._buckets: defaultdict[Signature, FailureBucket] = defaultdict(FailureBucket)
        self._runs = Counter[tuple[Target, str]]()
        recorder = Recorder(executor, emit, out_of_time, settings)
        self.ledger = Ledger(emit, recorder.as_unexamined, settings.stream)
        self._isolator = GraphIsolator(executor, self.ledger, out_of_time)
        self._investigator = Investigator(executor, recorder, out_of_time, self, self._runs)
        self._straying: set[tuple[str, Target]] = set()
        self._recognised: list[Result] = []
        self._histories = Histories()
        self._taken: FailedCase | None = None
        """The failure that last left its queue."""
        self._steps = 0
        self.op = ""
        """That of the failure which was last examined."""

    def bucket(self, result: Result) -> FailureBucket:
        assert result.signature
        return self._buckets[result.signature]

    def learn(self, finding: Finding) -> None:
        bucket = self._buckets[finding.identity.signature]
        bucket.learn(finding)
        self._note_straying(finding.identity.signature)
        self._close_matching(bucket)

    def known(self, op: str = "") -> list[Finding]:
        """Those of `op`, or all."""
        return [finding for bucket in self._of(op) for finding in bucket.known]

    def unsteady(self, result: Result) -> Finding | None:
        """The entry that explains a failure which its case alone does not show each time."""
        entries = (
            finding
            for signature, bucket in self._buckets.items()
            if bucket.unsteady and signature.target == result.target.kind
            for finding in bucket.unsteady
            if signature.op == result.case.op or (finding.case.is_graph and result.case.is_graph)
        )
        return unsteady_like(result, entries)

    def replace_damaged_workers(self, op: str) -> None:
        """After calls of an op that is known to stray. Its victims would be other ops, and new each night."""
        for target, target_workers in self._executor.workers.items():
            if (
                (op, target.kind) in self._straying
                and target_workers.worker(op).is_cheap
                and not target_workers.live_target.transforms
            ):
                self._executor.restart(target, op)

    def _note_straying(self, signature: Signature) -> None:
        if signature.symptom == STRAY_ACCESS:
            self._straying.add((signature.op, signature.target))

    def _of(self, op: str) -> list[FailureBucket]:
        return [bucket for signature, bucket in self._buckets.items() if not op or signature.op == op]

    def _close_matching(self, bucket: FailureBucket) -> None:
        for failed in bucket.queue:
            if failed.is_open and (match := bucket.matching(failed.result)):
                self.ledger.close(failed, match[1])
        self._trim(bucket)

    def _trim(self, bucket: FailureBucket) -> None:
        kept, waiting, elements = list[FailedCase](), list[FailedCase](), 0
        for failed in bucket.queue:
            elements += failed.result.case.elements
            if not failed.is_open:
                most = _MOST_CHECKED_CRASHES if failed.result.failure.costs_a_worker else _MOST_CHECKED
                if len(kept) < most and bucket.matching(failed.result):
                    kept.append(failed)
            elif (
                waiting
                and not failed.entry
                and (len(waiting) >= _MOST_OPEN or elements > _MOST_OPEN_ELEMENTS)
            ):
                self.ledger.join(failed, waiting[-1])
            else:
                kept.append(failed)
                waiting.append(failed)
        bucket.queue = kept

    def offer(self, results: Sequence[Result]) -> None:
        """Enter the failures of one batch in the ledger. Nothing is run."""
        failures = []
        for result in results:
            self._runs[result.target, result.case.calls[0].op] += 1
            count, shown = int(result.verdict.status == "failed"), result.base_result or result
            if shown.verdict.failure:
                failures.append(self.ledger.open(shown, count))
            elif count:
                self.ledger.settle(result, count, None)
        self._file(failures)
        self._histories.keep([failed.result.outcome for failed in failures if failed.is_open])

    def _file(self, failures: Iterable[FailedCase]) -> None:
        graphs, by_signature = list[FailedCase](), defaultdict[Signature | None, list[FailedCase]](list)
        for failed in failures:
            (graphs if failed.result.case.is_graph else by_signature[failed.result.signature]).append(failed)
        if graphs:
            self._isolator.offer(graphs, self.known())
        for group in by_signature.values():
            self._enqueue(group)

    def _enqueue(self, group: Sequence[FailedCase]) -> None:
        """Failures of one signature."""
        bucket, recognised = self.bucket(group[0].result), None
        bucket.failures += len(group)
        self._note_straying(group[0].kind.signature)
        for failed in group:
            if match := bucket.matching(failed.result):
                self.ledger.close(failed, match[1])
                recognised = recognised or failed.result
        if recognised:
            bucket.matches += 1
            # Often at first, and then on every eighth batch.
            if bucket.matches <= 4 or bucket.matches % 8 == 0:
                self._recognised.append(recognised)
            if bucket.matches > 1 and bucket.matches.bit_count() == 1:
                bucket.sample = recognised
        if bucket.pause and any(failed.is_open for failed in group):
            bucket.pause -= 1
            self._pass_over(group, bucket)
        if waiting := [failed for failed in group if failed.is_open]:
            bucket.add(waiting)
            self._trim(bucket)

    def _pass_over(self, failures: Iterable[FailedCase], bucket: FailureBucket) -> None:
        """Those that have what a fruitless one needed end where that did."""
        for failed in failures:
            if not failed.is_open or failed.entry:
                continue
            shown = shown_by(failed.result.case, failed.result.failure.inexact)
            for needs, earlier in reversed(bucket.fruitless):
                if needs <= shown and (needs or bucket.failures > _FEW_FAILURES):
                    self.ledger.join(failed, earlier)
                    break

    def check_recognised(self) -> None:
        """Try some of the failures that a trigger has matched without it, since they may have two bugs."""
        while self._recognised:
            if other := self._investigator.unexplained(self._recognised.pop(0)):
                self._enqueue([self.ledger.open(other, 0)])

    def take_up(self, result: Result) -> None:
        """A failure that is no case of the search, as when a stored one fails in a new way."""
        self._file([self.ledger.open(result, 0)])

    def resume(self, entry: Finding, target: Target) -> None:
        """Take up an unexamined entry of an earlier run. If it still fails, `step` examines it next."""
        self.op = entry.case.calls[-1].op
        if result := self._investigator.resumed(entry, target):
            self._file([self.ledger.open(result, 0, entry)])
            self.age(result.case.op)

    def age(self, op: str = "", batches: int = LONGEST_WAIT) -> None:
        """Count so many `batches` of `op` as passed. With no op, of all of them."""
        for bucket in self._of(op):
            if bucket.queue:
                bucket.age += batches

    @property
    def has_entries(self) -> bool:
        """Whether any that `resume` has taken up is still waiting."""
        queues = [self._isolator.queue, *(bucket.queue for bucket in self._buckets.values())]
        return any(failed.entry and failed.is_open for queue in queues for failed in queue)

    @property
    def has_failures(self) -> bool:
        return bool(self._isolator.queue) or any(bucket.is_due for bucket in self._buckets.values())

    @property
    def has_samples(self) -> bool:
        return any(bucket.sample for bucket in self._buckets.values())

    def step(self) -> None:
        """Examine one failure, first of a signature that has no finding yet.

        It leaves its queue first. So if this raises, the failure stays open and is not tried again.
        """
        waiting = [(c, bucket) for c, bucket in self._buckets.items() if bucket.is_due or bucket.sample]
        self._steps += 1
        if self._isolator.queue and (self._steps % 2 or not any(bucket.is_due for _, bucket in waiting)):
            self.op = self._isolator.queue[0].result.case.calls[-1].op
            for part in self._isolator.step(self.known()):
                self._enqueue([part])
                self.age(part.result.case.op, USUAL_WAIT)
            return
        # A kernel's wrong result comes ahead of its wrong gradient, for which it may account.
        waiting.sort(key=lambda p: bool(p[0].target.kernel) and p[0].check != "forward")
        # What a simpler mode gets wrong was not asked about, and so comes last.
        asked = {
            worker.kind
            for worker, target_workers in self._executor.workers.items()
            if not target_workers.live_target.is_base_mode
        }

        def urgency(pair: tuple[Signature, FailureBucket]) -> tuple[bool, bool, bool, int]:
            signature, bucket = pair
            is_open = any(failed.is_open for failed in bucket.queue)
            spent = len(bucket.known) + len(bucket.fruitless)
            return not bucket.is_due, not is_open, signature.target not in asked, spent

        signature, bucket = min(waiting, key=urgency)
        self.op = signature.op
        if not bucket.is_due:
            sample, bucket.sample = bucket.sample, None
            assert sample
            if other := self._investigator.reconsider(sample):
                self.take_up(other)
        elif (failed := bucket.queue.pop(0)).is_open:
            self._taken = failed
            self.examine(failed)
        elif other := self._investigator.unexplained(failed.result):
            self.examine(self.ledger.open(other, 0))

    def examine(self, failed: FailedCase, nested: bool = False) -> None:
        """One that is open, and in no queue."""
        result, bucket = failed.result, self.bucket(failed.result)
        conclusion = self._investigator.investigate(failed, nested)
        self._conclude(failed, conclusion)
        if not (conclusion.is_new or nested):
            needs = shown_by(result.case, result.failure.inexact)
            # What has excused one case says little of the others.
            if conclusion.finding or conclusion.other:
                needs &= conclusion.trigger
            bucket.fruitless.append((needs | inexactness(result.failure.inexact), failed))
            bucket.pause = min(2 ** len(bucket.fruitless) // 4, _LONGEST_PAUSE)
            self._pass_over(bucket.queue if bucket.pause else (), bucket)
        self._close_matching(bucket)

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
        taken = self._taken
        if taken and taken.is_open and (match := self.bucket(taken.result).matching(taken.result)):
            self.ledger.close(taken, match[1])
        self._isolator.close_suspected(self.known())

    def shrink_again(self, finding: Finding, result: Result) -> None:
        """A stored finding, with its failure. It is emitted anew if its smaller case fails too."""
        self._investigator.shrink_again(finding, result)
