"""Sorts failures: puts the known ones down to their findings, and chooses which other is examined next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.core.features import shown_by, slightness
from fuzzops.core.finding import Complaint, Finding
from fuzzops.core.target import Target
from fuzzops.engine.events import Found, Recognised, Resolved
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Examiner
from fuzzops.triage.buckets import LONGEST_WAIT, USUAL_WAIT, Docket, unsteady_like
from fuzzops.triage.graphs import Dissector
from fuzzops.triage.histories import Histories
from fuzzops.triage.investigation import Conclusion, Investigator
from fuzzops.triage.ledger import FailedCase, Ledger
from fuzzops.triage.recording import Recorder

_LONGEST_PAUSE = 64
# Of one complaint: the failures that wait by themselves, and their elements. More share the last one's fate.
_MOST_OPEN, _MOST_OPEN_ELEMENTS = 128, 2**22
# The recognised ones that are tried without their trigger. Each try of a crash costs a worker.
_MOST_CHECKED, _MOST_CHECKED_CRASHES = 24, 3
# Up to so many failures of a complaint are examined one by one, even if no trigger ties them together.
_FEW_FAILURES = 32


class Triage:
    def __init__(
        self,
        examiner: Examiner,
        emit: Callable[[Found | Recognised | Resolved], None],
        out_of_time: Callable[[], bool],
        settings: Settings,
    ) -> None:
        self._examiner = examiner
        self._dockets: defaultdict[Complaint, Docket] = defaultdict(Docket)
        self._runs = Counter[tuple[Target, str]]()
        recorder = Recorder(examiner, emit, out_of_time, settings)
        self.ledger = Ledger(emit, recorder.as_unexamined, settings.stream)
        self._dissector = Dissector(examiner, self.ledger, out_of_time)
        self._investigator = Investigator(examiner, recorder, out_of_time, self, self._runs)
        self._straying: set[tuple[str, Target]] = set()
        self._recognised: list[Result] = []
        self._histories = Histories()
        self._taken: FailedCase | None = None
        """The failure that last left its queue."""
        self._steps = 0
        self.op = ""
        """That of the failure which was last examined."""

    def docket(self, result: Result) -> Docket:
        assert result.complaint
        return self._dockets[result.complaint]

    def learn(self, finding: Finding) -> None:
        docket = self._dockets[finding.identity.complaint]
        docket.learn(finding)
        self._note_straying(finding.identity.complaint)
        self._close_matching(docket)

    def known(self, op: str = "") -> list[Finding]:
        """Those of `op`, or all."""
        return [finding for docket in self._of(op) for finding in docket.known]

    def unsteady(self, result: Result) -> Finding | None:
        """The entry that explains a failure which its case alone does not show each time."""
        entries = (
            finding
            for complaint, docket in self._dockets.items()
            if docket.unsteady and complaint.target == result.target.kind
            for finding in docket.unsteady
            if complaint.op == result.case.op or (finding.case.is_graph and result.case.is_graph)
        )
        return unsteady_like(result, entries)

    def replace_damaged_workers(self, op: str) -> None:
        """After calls of an op that is known to stray. Its victims would be other ops, and new each night."""
        for target, crew in self._examiner.crews.items():
            if (
                (op, target.kind) in self._straying
                and crew.worker(op).is_cheap
                and not crew.station.transforms
            ):
                self._examiner.restart(target, op)

    def _note_straying(self, complaint: Complaint) -> None:
        if complaint.symptom == STRAY_ACCESS:
            self._straying.add((complaint.op, complaint.target))

    def _of(self, op: str) -> list[Docket]:
        return [docket for complaint, docket in self._dockets.items() if not op or complaint.op == op]

    def _close_matching(self, docket: Docket) -> None:
        for failed in docket.queue:
            if failed.is_open and (match := docket.matching(failed.result)):
                self.ledger.close(failed, match[1])
        self._trim(docket)

    def _trim(self, docket: Docket) -> None:
        kept, waiting, elements = list[FailedCase](), list[FailedCase](), 0
        for failed in docket.queue:
            elements += failed.result.case.elements
            if not failed.is_open:
                most = _MOST_CHECKED_CRASHES if failed.result.failure.costs_a_worker else _MOST_CHECKED
                if len(kept) < most and docket.matching(failed.result):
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
        docket.queue = kept

    def offer(self, results: Sequence[Result]) -> None:
        """Enter the failures of one batch in the ledger. Nothing is run."""
        failures = []
        for result in results:
            self._runs[result.target, result.case.calls[0].op] += 1
            count, shown = int(result.verdict.status == "failed"), result.plainer or result
            if shown.verdict.failure:
                failures.append(self.ledger.open(shown, count))
            elif count:
                self.ledger.settle(result, count, None)
        self._file(failures)
        self._histories.keep([failed.result.outcome for failed in failures if failed.is_open])

    def _file(self, failures: Iterable[FailedCase]) -> None:
        graphs, by_complaint = list[FailedCase](), defaultdict[Complaint | None, list[FailedCase]](list)
        for failed in failures:
            (graphs if failed.result.case.is_graph else by_complaint[failed.result.complaint]).append(failed)
        if graphs:
            self._dissector.offer(graphs, self.known())
        for group in by_complaint.values():
            self._enqueue(group)

    def _enqueue(self, group: Sequence[FailedCase]) -> None:
        """Failures of one complaint."""
        docket, recognised = self.docket(group[0].result), None
        docket.failures += len(group)
        self._note_straying(group[0].kind.complaint)
        for failed in group:
            if match := docket.matching(failed.result):
                self.ledger.close(failed, match[1])
                recognised = recognised or failed.result
        if recognised:
            docket.matches += 1
            # Often at first, and then on every eighth batch.
            if docket.matches <= 4 or docket.matches % 8 == 0:
                self._recognised.append(recognised)
            if docket.matches > 1 and docket.matches.bit_count() == 1:
                docket.sample = recognised
        if docket.pause and any(failed.is_open for failed in group):
            docket.pause -= 1
            self._pass_over(group, docket)
        if waiting := [failed for failed in group if failed.is_open]:
            docket.add(waiting)
            self._trim(docket)

    def _pass_over(self, failures: Iterable[FailedCase], docket: Docket) -> None:
        """Those that have what a fruitless one needed end where that did."""
        for failed in failures:
            if not failed.is_open or failed.entry:
                continue
            shown = shown_by(failed.result.case, failed.result.failure.slight)
            for needs, earlier in reversed(docket.fruitless):
                if needs <= shown and (needs or docket.failures > _FEW_FAILURES):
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
            self.ripen(result.case.op)

    def ripen(self, op: str = "", batches: int = LONGEST_WAIT) -> None:
        """Count so many `batches` of `op` as passed. With no op, of all of them."""
        for docket in self._of(op):
            if docket.queue:
                docket.age += batches

    @property
    def has_entries(self) -> bool:
        """Whether any that `resume` has taken up is still waiting."""
        queues = [self._dissector.queue, *(docket.queue for docket in self._dockets.values())]
        return any(failed.entry and failed.is_open for queue in queues for failed in queue)

    @property
    def has_failures(self) -> bool:
        return bool(self._dissector.queue) or any(docket.is_due for docket in self._dockets.values())

    @property
    def has_samples(self) -> bool:
        return any(docket.sample for docket in self._dockets.values())

    def step(self) -> None:
        """Examine one failure, first of a complaint that has no finding yet.

        It leaves its queue first. So if this raises, the failure stays open and is not tried again.
        """
        waiting = [(c, docket) for c, docket in self._dockets.items() if docket.is_due or docket.sample]
        self._steps += 1
        if self._dissector.queue and (self._steps % 2 or not any(docket.is_due for _, docket in waiting)):
            self.op = self._dissector.queue[0].result.case.calls[-1].op
            for part in self._dissector.step(self.known()):
                self._enqueue([part])
                self.ripen(part.result.case.op, USUAL_WAIT)
            return
        # A kernel's wrong result comes ahead of its wrong gradient, for which it may account.
        waiting.sort(key=lambda p: bool(p[0].target.kernel) and p[0].check != "forward")
        # What a plainer mode gets wrong was not asked about, and so comes last.
        asked = {each.kind for each, crew in self._examiner.crews.items() if not crew.station.is_witness}

        def urgency(pair: tuple[Complaint, Docket]) -> tuple[bool, bool, bool, int]:
            complaint, docket = pair
            is_open = any(failed.is_open for failed in docket.queue)
            spent = len(docket.known) + len(docket.fruitless)
            return not docket.is_due, not is_open, complaint.target not in asked, spent

        complaint, docket = min(waiting, key=urgency)
        self.op = complaint.op
        if not docket.is_due:
            sample, docket.sample = docket.sample, None
            assert sample
            if other := self._investigator.reconsider(sample):
                self.take_up(other)
        elif (failed := docket.queue.pop(0)).is_open:
            self._taken = failed
            self.examine(failed)
        elif other := self._investigator.unexplained(failed.result):
            self.examine(self.ledger.open(other, 0))

    def examine(self, failed: FailedCase, nested: bool = False) -> None:
        """One that is open, and in no queue."""
        result, docket = failed.result, self.docket(failed.result)
        conclusion = self._investigator.investigate(failed, nested)
        self._conclude(failed, conclusion)
        if not (conclusion.is_new or nested):
            needs = shown_by(result.case, result.failure.slight)
            # What has excused one case says little of the others.
            if conclusion.finding or conclusion.other:
                needs &= conclusion.trigger
            docket.fruitless.append((needs | slightness(result.failure.slight), failed))
            docket.pause = min(2 ** len(docket.fruitless) // 4, _LONGEST_PAUSE)
            self._pass_over(docket.queue if docket.pause else (), docket)
        self._close_matching(docket)

    def _conclude(self, failed: FailedCase, conclusion: Conclusion) -> None:
        if conclusion.other:
            self._file([self.ledger.move(failed, conclusion.other)])
            if failed.entry:
                self.ripen(conclusion.other.case.op)
        else:
            self.ledger.close(failed, conclusion.finding)

    def abandon(self) -> None:
        """At the end of the job. What is open after this is unexamined."""
        # Another job may have found its bug while it was being shrunk here.
        taken = self._taken
        if taken and taken.is_open and (match := self.docket(taken.result).matching(taken.result)):
            self.ledger.close(taken, match[1])
        self._dissector.close_suspected(self.known())

    def shrink_again(self, finding: Finding, result: Result) -> None:
        """A stored finding, with its failure. It is emitted anew if its smaller case fails too."""
        self._investigator.shrink_again(finding, result)
