"""What triage knows about each signature: its findings, and its failures that wait to be examined."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.core.finding import MARKS, Finding, Rate, Signature
from fuzzops.core.target import Target, target_of
from fuzzops.core.triggers import shown_by
from fuzzops.triage import dedup
from fuzzops.triage.ledger import FailedCase, Ledger

USUAL_WAIT, LONGEST_WAIT = 4, 40
"""In batches of the op. Failures wait for simpler ones of their bug, and slight ones for a gross one."""
# Of one signature, the failures that wait by themselves, and their elements. More would fill the memory,
# and so share the end of the last one.
_MOST_OPEN, _MOST_OPEN_ELEMENTS = 128, 2**22
# The waiting ones that a new finding explains, and that are still tried without its trigger.
# Each try of a crash costs a worker.
_MOST_RECHECKED, _MOST_RECHECKED_CRASHES = 24, 3
# Of the batches that a known trigger matches, these have one failure tried without it. A common second bug
# shows in the first few, and later tries should cost little of the search's time.
_FIRST_RECHECKS, _RECHECK_INTERVAL = 4, 8
# Each holds a case and its results. A failure like an older one is only examined again.
_MOST_REDUNDANT = 64
# The first redundant failure may be chance. From the second on, each doubles the pause, up to a limit.
_REDUNDANT_BEFORE_PAUSE, _LONGEST_PAUSE = 2, 64
# Up to so many failures of a signature are examined one by one, even if no trigger ties them together.
_FEW_FAILURES = 32


def _urgency(failed: FailedCase) -> tuple[bool, bool, float, int]:
    failure = failed.result.failure
    return not failed.entry, failure.inexact, -failure.error_ratio, failed.result.case.elements


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


@dataclass
class FailureBucket:
    known: list[Finding] = field(default_factory=list)
    """Those whose case fails whenever it is run, and which are told apart by their triggers."""
    intermittent: list[Finding] = field(default_factory=list)
    """Those that need several calls, or are unconfirmed. They explain only what fails no more reliably."""
    further_triggers: dict[frozenset[str], Finding] = field(default_factory=dict)
    """Those that findings have besides their own, as in other dtypes."""
    queue: list[FailedCase] = field(default_factory=list)
    """The open failures, and some that a trigger has matched, to be tried without that trigger."""
    sample: Result | None = None
    """A recognised failure that is shrunk all the same, in case another bug hides behind it."""
    failures: int = 0
    matches: int = 0
    """The batches in which a known trigger has matched a failure."""
    searches: int = 0
    """For the calls that a failure needs."""
    redundant: deque[tuple[frozenset[str], FailedCase]] = field(
        default_factory=lambda: deque(maxlen=_MOST_REDUNDANT)
    )
    """The latest failures whose examination gave no new finding, each with what it needed."""
    pause: int = 0
    """Batches in which the like of those are not examined, so that they cannot eat the budget."""
    age: int = 0
    """The batches of the op since the first failure in the queue."""

    @property
    def is_due(self) -> bool:
        """A crash does not wait, since each further one costs a worker."""
        if not self.queue:
            return False
        first = self.queue[0].result.failure
        return first.costs_a_worker or self.age >= (LONGEST_WAIT if first.inexact else USUAL_WAIT)

    def add(self, failures: list[FailedCase]) -> None:
        if not self.queue:
            self.age = 0
        self.queue += failures
        self.queue.sort(key=_urgency)

    def learn(self, finding: Finding) -> None:
        listed = self.intermittent if finding.identity.trigger & MARKS else self.known
        if all(other.identity != finding.identity for other in listed):
            listed.append(finding)

    def matching(self, result: Result) -> dedup.Match | None:
        triggers = {finding.identity.trigger: finding for finding in self.known}
        return dedup.matching(result, triggers | self.further_triggers)

    def take_without(self, trigger: frozenset[str], inexact: bool) -> FailedCase | None:
        """A waiting failure that lacks a part of `trigger`, and that no finding explains."""
        for place, failed in enumerate(self.queue):
            case, failure = failed.result.case, failed.result.failure
            if (
                failed.is_open
                and failure.inexact <= inexact
                and not trigger <= shown_by(case, failure.inexact)
            ):
                return self.queue.pop(place)
        return None

    def note_match(self, recognised: Result) -> bool:
        """Once for a batch. Whether `recognised` is to be tried without its trigger."""
        self.matches += 1
        # Shrinking in full costs hundreds of runs, so it comes ever more rarely.
        if self.matches > 1 and _is_power_of_two(self.matches):
            self.sample = recognised
        return self.matches <= _FIRST_RECHECKS or self.matches % _RECHECK_INTERVAL == 0

    def note_redundant(self, failed: FailedCase, needs: frozenset[str]) -> None:
        self.redundant.append((needs, failed))
        if (doublings := len(self.redundant) - _REDUNDANT_BEFORE_PAUSE) >= 0:
            self.pause = min(2**doublings, _LONGEST_PAUSE)

    def redundant_like(self, result: Result) -> FailedCase | None:
        """The latest redundant failure of which `result` has all that it needed."""
        shown = shown_by(result.case, result.failure.inexact)
        for needs, earlier in reversed(self.redundant):
            if needs <= shown and (needs or self.failures > _FEW_FAILURES):
                return earlier
        return None


class Buckets:
    """A job's buckets. A failure that a finding explains is closed in the ledger as soon as both are here."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.by_signature = defaultdict[Signature, FailureBucket](FailureBucket)
        self._runs = Counter[tuple[Target, str]]()
        self._damaging: set[tuple[str, Target]] = set()

    def of(self, result: Result) -> FailureBucket:
        assert result.signature
        return self.by_signature[result.signature]

    def of_op(self, op: str) -> list[FailureBucket]:
        """With no op, all."""
        return [bucket for signature, bucket in self.by_signature.items() if not op or signature.op == op]

    def known(self, op: str = "") -> list[Finding]:
        return [finding for bucket in self.of_op(op) for finding in bucket.known]

    def intermittent(self, result: Result) -> Finding | None:
        """The entry that explains a failure which its case alone does not show each time."""
        entries = (
            finding
            for signature, bucket in self.by_signature.items()
            if bucket.intermittent and signature.target == result.target.kind
            for finding in bucket.intermittent
            if signature.op == result.case.op or (finding.case.is_graph and result.case.is_graph)
        )
        return dedup.same_intermittent(result, entries)

    def count_run(self, result: Result) -> None:
        self._runs[result.target, result.case.calls[0].op] += 1

    def rate(self, result: Result) -> Rate:
        """How often its op has failed like it in the search."""
        failures = max(self.of(result).failures, 1)
        return Rate(failures, max(self._runs[result.target, result.case.op], failures))

    def damages_memory(self, op: str, target: Target) -> bool:
        return (op, target.kind) in self._damaging

    def learn(self, finding: Finding) -> None:
        bucket = self.by_signature[finding.identity.signature]
        bucket.learn(finding)
        self._note_damage(finding.identity.signature)
        self.close_matching(bucket)

    def learn_counted(self, entry: Finding) -> None:
        """The triggers of the members that are counted with `entry`, which may be of other ops."""
        for member in entry.counted:
            if member.trigger is not None:
                signature = Signature(member.op, target_of(member.target).kind, member.check, member.symptom)
                self.by_signature[signature].further_triggers[frozenset(member.trigger)] = entry

    def add(self, group: Sequence[FailedCase]) -> Result | None:
        """A batch's failures of one signature. May return a recognised one, to try without its trigger."""
        bucket, recognised = self.of(group[0].result), None
        bucket.failures += len(group)
        self._note_damage(group[0].kind.signature)
        for failed in group:
            if self.close_if_matching(failed):
                recognised = recognised or failed.result
        if bucket.pause and any(failed.is_open for failed in group):
            bucket.pause -= 1
            self._join_redundant(group, bucket)
        if waiting := [failed for failed in group if failed.is_open]:
            bucket.add(waiting)
            self._trim(bucket)
        return recognised if recognised and bucket.note_match(recognised) else None

    def note_redundant(self, failed: FailedCase, needs: frozenset[str]) -> None:
        """Its examination has given no new finding."""
        bucket = self.of(failed.result)
        bucket.note_redundant(failed, needs)
        if bucket.pause:
            self._join_redundant(bucket.queue, bucket)

    def close_if_matching(self, failed: FailedCase) -> bool:
        if match := self.of(failed.result).matching(failed.result):
            self._ledger.close(failed, match[1])
        return bool(match)

    def close_matching(self, bucket: FailureBucket) -> None:
        for failed in bucket.queue:
            if failed.is_open:
                self.close_if_matching(failed)
        self._trim(bucket)

    def _note_damage(self, signature: Signature) -> None:
        if signature.symptom == STRAY_ACCESS:
            self._damaging.add((signature.op, signature.target))

    def _join_redundant(self, failures: Iterable[FailedCase], bucket: FailureBucket) -> None:
        """Those that are like a redundant one end where that did."""
        for failed in failures:
            if failed.is_open and not failed.entry and (earlier := bucket.redundant_like(failed.result)):
                self._ledger.join(failed, earlier)

    def _trim(self, bucket: FailureBucket) -> None:
        kept, waiting, elements = list[FailedCase](), list[FailedCase](), 0
        for failed in bucket.queue:
            elements += failed.result.case.elements
            is_full = len(waiting) >= _MOST_OPEN or elements > _MOST_OPEN_ELEMENTS
            if not failed.is_open:
                most = _MOST_RECHECKED_CRASHES if failed.result.failure.costs_a_worker else _MOST_RECHECKED
                if len(kept) < most and bucket.matching(failed.result):
                    kept.append(failed)
            elif is_full and waiting and not failed.entry:
                self._ledger.join(failed, waiting[-1])
            else:
                kept.append(failed)
                waiting.append(failed)
        bucket.queue = kept
