"""From failures to findings: recognises the known ones, and confirms and shrinks the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from fuzzops.case import Case
from fuzzops.corpus import preamble, reproducer
from fuzzops.corpus.store import REPRODUCER, Corpus
from fuzzops.engine import evidence, sanitizing
from fuzzops.engine.dissection import Dissector
from fuzzops.engine.docket import LONGEST_WAIT, USUAL_WAIT, Docket, is_same
from fuzzops.engine.events import Dropped, Found, Recognised
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.features import (
    features,
    fixed_by,
    notable,
    removable,
    trigger_of,
    without_dtypes,
    without_gradients,
)
from fuzzops.engine.instability import same_instability
from fuzzops.engine.result import Result
from fuzzops.engine.retyping import typed_like
from fuzzops.engine.rounding import generic
from fuzzops.engine.settings import Settings
from fuzzops.engine.shrinking import Shrinker, without
from fuzzops.engine.thrift import Thrift
from fuzzops.finding import Complaint, Finding, Identity
from fuzzops.oracles import symptoms
from fuzzops.oracles.expectation import is_valid, is_well_typed
from fuzzops.outcome import NO_TENSOR, Fault
from fuzzops.probes import DETERMINISM
from fuzzops.workers.client import Interrupted

_LONGEST_PAUSE = 64
_OF_VALUES = ("forward", "gradient", "variants")
# Multiples of the time after which a call counts as hung.
_SHRINKING_PATIENCE, _CONFIRMING_PATIENCE = 0.2, 1.5


class Triage:
    def __init__(
        self,
        examiner: Examiner,
        emit: Callable[[Found | Recognised | Dropped], None],
        out_of_time: Callable[[], bool],
        settings: Settings,
    ) -> None:
        self._corpus, self._sanitizer = Corpus(settings.corpus), settings.sanitizer
        self._examiner, self._emit, self._out_of_time = examiner, emit, out_of_time
        self._dockets: defaultdict[Complaint, Docket] = defaultdict(Docket)
        self._dissector = Dissector(examiner, emit, out_of_time)
        self._steps = 0

    def learn(self, finding: Finding) -> None:
        known = self._dockets[finding.identity.complaint].known
        if all(other.identity != finding.identity for other in known):
            known.append(finding)

    def known(self, op: str = "") -> list[Finding]:
        """Those of `op`, or all."""
        return [finding for docket in self._of(op) for finding in docket.known]

    def _of(self, op: str) -> list[Docket]:
        return [docket for complaint, docket in self._dockets.items() if not op or complaint.op == op]

    def offer(self, results: Iterable[Result]) -> None:
        """Take the failures of one batch."""
        failed = [each for result in results if (each := result.plainer or result).verdict.failure]
        if graphs := [each for each in failed if each.case.is_graph]:
            self._dissector.offer(graphs, self.known())
        self._file(each for each in failed if not each.case.is_graph)

    def _file(self, results: Iterable[Result]) -> None:
        failures: defaultdict[Complaint, list[Result]] = defaultdict(list)
        for result in results:
            if result.complaint:
                failures[result.complaint].append(result)
        for complaint, group in failures.items():
            docket = self._dockets[complaint]
            matches = [(result, docket.matching(result)) for result in group]
            unknown = [result for result, finding in matches if not finding]
            recognised = next((result for result, finding in matches if finding), None)
            if recognised:
                docket.matches += 1
                # Often at first, and then on every eighth batch.
                if docket.matches <= 4 or docket.matches % 8 == 0:
                    unknown += filter(None, [self._unexplained(recognised)])
                if docket.matches > 1 and docket.matches.bit_count() == 1:
                    docket.sample = recognised
            for result in unknown:
                self._enqueue(result, charge=result is unknown[-1])

    def _enqueue(self, result: Result, charge: bool) -> None:
        assert result.complaint
        docket = self._dockets[result.complaint]
        if docket.pause:
            docket.pause -= charge
            return
        docket.add(result)

    def _rerun(self, case: Case, like: Result, fresh: bool = False) -> Result:
        patience = _SHRINKING_PATIENCE if like.failure.hangs else 1.0
        again = self._examiner.examine(case, like.target, fresh=fresh, patience=patience)
        return replace(again, tolerated=like.tolerated)

    def _unexplained(self, result: Result) -> Result | None:
        """Take known triggers away while the case still fails. What then still fails is another bug."""
        for _ in range(8):
            assert result.complaint
            match = self._dockets[result.complaint].matching(result)
            if match is None:
                return result
            trigger, finding = match
            variants = without(result.case, removable(trigger))
            reruns = (self._rerun(case, result) for case in variants)
            failing = next((rerun for rerun in reruns if rerun.complaint == result.complaint), None)
            if failing is None:
                self._emit(Recognised(finding, result.target))
                break
            result = failing
        return None

    def ripen(self, op: str = "", batches: int = LONGEST_WAIT) -> None:
        """Count so many `batches` of `op` as passed. With no op, of all of them."""
        for docket in self._of(op):
            if docket.queue:
                docket.age += batches

    @property
    def has_failures(self) -> bool:
        return bool(self._dissector.queue) or any(docket.is_due for docket in self._dockets.values())

    @property
    def has_samples(self) -> bool:
        return any(docket.sample for docket in self._dockets.values())

    def step(self) -> None:
        """Examine one failure, first of a complaint that has no finding yet."""
        waiting = [(c, docket) for c, docket in self._dockets.items() if docket.is_due or docket.sample]
        self._steps += 1
        if self._dissector.queue and (self._steps % 2 or not any(docket.is_due for _, docket in waiting)):
            parts = self._dissector.step(self.known())
            self._file(parts)
            for each in parts:
                self.ripen(each.case.op, USUAL_WAIT)
            return
        # A kernel's wrong result comes ahead of its wrong gradient, for which it may account.
        waiting.sort(key=lambda p: bool(p[0].target.kernel) and p[0].check != "forward")
        # What a plainer mode gets wrong was not asked about, and so comes last.
        asked = {each.kind for each, crew in self._examiner.crews.items() if not crew.station.is_witness}
        complaint, docket = min(
            waiting,
            key=lambda p: (not p[1].is_due, p[0].target not in asked, len(p[1].known) + p[1].fruitless),
        )
        if not docket.is_due:
            sample, docket.sample = docket.sample, None
            assert sample
            self._investigate(sample, complaint)
            return
        try:
            result = self._unexplained(docket.queue.pop(0))
            fruitless = result and not self._investigate(result, complaint)
        except Interrupted:
            self._emit(Dropped(complaint, "not examined in time"))
            raise
        if fruitless:
            docket.fruitless += 1
            docket.pause = min(2**docket.fruitless // 4, _LONGEST_PAUSE)
            if docket.pause:
                docket.queue.clear()

    def abandon(self) -> None:
        self._dissector.abandon()
        for complaint, docket in self._dockets.items():
            if any(not docket.matching(result) for result in docket.queue):
                self._emit(Dropped(complaint, "not examined in time"))

    def _confirmed(self, result: Result) -> Result | None:
        again = self._examiner.examine(result.case, result.target, fresh=True, patience=_CONFIRMING_PATIENCE)
        return again if again.complaint == result.complaint else None

    def _shrunk(self, result: Result, docket: Docket, fresh: bool) -> tuple[Result, bool]:
        # Shrinking may move to another input's gradient, but not to one that is known to be always wrong.
        triggers = [finding.identity.trigger for finding in docket.known]
        shunned = [t for t in triggers if not without_gradients(t) and not t <= features(result.case)]
        thrift = Thrift() if self._examiner.crews[result.target].station.is_slow else None
        shrinker = Shrinker(
            result, partial(self._rerun, like=result, fresh=fresh), self._out_of_time, shunned, thrift
        )
        finished = shrinker.shrink()
        return shrinker.best, finished

    def _stems_from_wrong_result(self, result: Result) -> bool:
        """A wrong gradient is no bug of its own if the result is wrong too, and only its values hid that."""
        cause = result.failure.cause
        if result.case.probe or isinstance(cause, Fault) or cause.slot == 0:
            return False
        if not is_valid(case := generic(result.case)):
            return False
        other = self._examiner.examine(case, result.target)
        if (
            not other.complaint
            or isinstance(cause := other.failure.cause, Fault)
            or cause.slot != 0
            or cause.slight
        ):
            return False
        self._file([other])
        return True

    def _varies(self, result: Result) -> bool:
        """Values that are wrong in a new way each time are a matter for the `determinism` check."""
        asked = DETERMINISM in self._examiner.checks and result.failure.check in _OF_VALUES
        if not asked or isinstance(result.failure.cause, Fault):
            return False
        again = self._examiner.examine(replace(result.case, probe=DETERMINISM), result.target)
        if varies := bool(again.complaint and again.failure.check == DETERMINISM):
            self._file([replace(again, seen=result.seen)])
        return varies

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

    def _investigate(self, result: Result, complaint: Complaint, nested: bool = False) -> bool:
        """Whether the failure became a new finding."""
        docket = self._dockets[complaint]
        if self._varies(result):
            return False
        # Waiting for a hang is dear, so only the shrunk case is confirmed.
        start = result if result.failure.hangs else self._confirmed(result)
        if not start and self._dissector.of_pack(result):
            return False
        # A failure that depends on what earlier cases left in memory needs a fresh worker for every step.
        ways = (False,) if self._examiner.adapters[result.target].mode else (False, True)
        for fresh in ways if start else ():
            assert start
            small, finished = self._shrunk(start, docket, fresh)
            if self._stems_from_wrong_result(small):
                return False
            trigger = self._trigger(small)
            # A plainer trigger of the same bug must be known first, to take this one in.
            if finished and not nested and (rival := docket.take_without(trigger, small.failure.slight)):
                self._investigate(rival, complaint, nested=True)
            same = next((f for f in docket.known if not finished or is_same(f, trigger)), None)
            same = same or self._in_other_dtypes(small, trigger, docket)
            if not same and small.target.kernel:
                same = same_instability(small, trigger, self.known(), partial(self._rerun, like=small))
            if same:
                self._emit(
                    Recognised(same, small.target) if finished else Dropped(complaint, "not examined in time")
                )
                return False
            final = self._confirmed(small)
            final = final and replace(final, tolerated=result.tolerated)
            if final and self._report(final, Identity(complaint, trigger), finished, result.seen):
                return True
            if final or not self._examiner.crews[result.target].worker(complaint.op).fork:
                break
        self._emit(Dropped(complaint, "not confirmed"))
        return False

    def shrink_again(self, result: Result) -> bool:
        """A stored finding's failure. Whether it was emitted anew."""
        assert result.complaint
        small, finished = self._shrunk(result, Docket(), fresh=False)
        final = self._confirmed(small)
        identity = Identity(result.complaint, self._trigger(small))
        return bool(final and self._report(final, identity, finished, result.seen))

    def _trigger(self, small: Result) -> frozenset[str]:
        limits = self._examiner.crews[small.target].station.limits
        return trigger_of(small.case, small.failure.slight) - fixed_by(limits, small.case)

    def _report(self, result: Result, identity: Identity, shrunk: bool, detected: float) -> bool:
        """Emit the finding, if its reproducer fails in the same way."""
        finding = evidence.finding_of(result, identity, self._examiner, shrunk)
        crew, cause = self._examiner.crews[result.target], result.failure.cause
        station, folder = crew.station, self._corpus.folder(finding)
        imports = preamble.imports(station.backend.imports, station.kernel, folder, station.has_fuzzops)
        expectation = self._examiner.expectation(result)
        modules = tuple(each.module for each in station.backend.imports)
        script = reproducer.source(
            finding, result.outcome, cause, station.adapter, expectation, imports, modules
        )
        patience = 0.5 if result.failure.hangs else _CONFIRMING_PATIENCE
        kind, detail = crew.worker(finding.op).run_script(
            finding.case, script, folder.absolute() / REPRODUCER, patience
        )
        if not isinstance(cause, Fault):
            fails = (kind, detail) == ("exit", 1)
        elif cause.kind == "exception" and kind == "exception":
            same = symptoms.of_fault(Fault("exception", cause.stage, detail)) == result.failure.symptom
            # What is no tensor fails in the script as soon as it is read, with another message.
            fails = same or NO_TENSOR in cause.text
        else:
            fails = kind == {"poisoned": "exception"}.get(cause.kind, cause.kind)
        if fails:
            with suppress(Interrupted):
                said = sanitizing.report(self._sanitizer, station, finding.case, self._out_of_time)
                finding = replace(finding, sanitizer=said)
            self.learn(finding)
            self._emit(Found(finding, script, detected))
        return fails
