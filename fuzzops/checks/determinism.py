"""The `determinism` check: the same call on the same tensors gives the same bits.

Where a framework's documentation lets the bits vary, every repetition is held to the reference instead.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import plain
from fuzzops.checks.compare import all_same, difference, is_repeated, result_in, tensors_in
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import SHOW_BOTH, Reproducer, indented
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Slot, Verdict
from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.op import Unspecified
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun

# The search repeats a call once. Triage and a reproducer repeat it until a rare variation has shown.
_VERIFYING_REPETITIONS, _SCRIPT_REPETITIONS = 48, 300
# Added to the number of a repetition, so that the junk is never zero.
_JUNK = 0.3


def _draws(case: Case) -> bool:
    """A pack of cases is a graph, and may hold a random op."""
    return any(catalogue.ops()[call.op].is_random for call in case.calls)


def _junk_sizes(results: Sequence[Any]) -> list[int]:
    """The lengths of the float32 tensors that, once freed, lie where `results` will be put."""
    return sorted({max(-(-math.prod(r.shape) * dtypes.itemsize(r.dtype) // 4), 1) for r in results})


def _distance(ours: Tensor | None, theirs: Tensor | None) -> float:
    """The largest difference, as a share of the largest finite value of `ours`."""
    if not (ours and theirs) or (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return 0.0 if ours is theirs else math.inf
    if ours.same_as(theirs):
        return 0.0
    old, new = dtypes.wide(ours.values), dtypes.wide(theirs.values)
    differs = (old != new) & ~(np.isnan(old) & np.isnan(new))
    largest = np.abs(old[differs] - new[differs]).max(initial=0)
    share = float(largest / (np.abs(old[np.isfinite(old)]).max(initial=0) or 1))
    return math.inf if math.isnan(share) else share


def _repeated(run: CaseRun, first: Outcome) -> Outcome:
    """The first repetition that differs, or the last. Where results may vary, the one that differs most.

    The inputs stay where they are, since their alignment may rightly change the order of a sum.
    A transfer that defers cannot tell whether they have changed, and gives new ones, aligned alike.
    Freed memory is overwritten each time, so that a kernel which reads it gives other results.
    """
    ours = tensors_in(first)
    may_vary = run.verify and run.adapter.waives(run.case, run.framework.device)
    farthest, largest = first, -1.0
    for repetition in range(_VERIFYING_REPETITIONS):
        run.forget_canaries()
        if run.transfer.defers or run.adapter.may_write or run.changed(run.held):
            run.upload()
        for size in _junk_sizes([tensor for tensor in ours if tensor]):
            run.transfer.overwrite_freed(size, repetition + _JUNK)
        again = run.once_more()
        if not run.verify:
            return again
        theirs = tensors_in(again)
        if may_vary and len(theirs) == len(ours):
            if (distance := max(map(_distance, ours, theirs), default=0.0)) > largest:
                farthest, largest = again, distance
        elif not all_same(ours, theirs):
            return again
    return farthest if may_vary else again


class _Repetitions(Reproducer):
    def _repeated(self, lines: Iterable[str]) -> Iterator[str]:
        """`lines` again and again, with other junk in the freed memory each time."""
        script = self.script
        sizes = _junk_sizes([*script.outputs, *(self.case.tensors[name] for name in script.differentiated)])
        junk = script.upload(f"np.full(size, attempt + {_JUNK}, 'float32')", "float32")
        scattered = script.download("[junk + junk for _ in range(4)][-1]", "float32")
        yield f"for attempt in range({_SCRIPT_REPETITIONS}):"
        yield from indented([*self.inputs(), "result = gradients = None", f"for size in {sizes}:"])
        yield from indented(indented([f"junk = {junk}", scattered]))
        yield from indented(lines)

    def comparison(self, mismatch: Mismatch) -> Generator[str, None, str]:
        slot = mismatch.slot
        return self.script.comparison(mismatch, self.held(slot), isinstance(slot, str), varies=True)

    def _held_to_bound(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self.calls(isinstance(mismatch.slot, str))
        right = yield from self.comparison(mismatch)
        yield f"if not {right}:"
        yield from indented([*SHOW_BOTH, "raise SystemExit(1)"])

    def _held_to_first(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self.calls(isinstance(mismatch.slot, str))
        yield f"actual = {self.script.download(self.held(mismatch.slot), mismatch.expected.dtype)}.copy()"
        yield "first_result = actual if first_result is None else first_result"
        yield "if not np.array_equal(actual, first_result, equal_nan=True):"
        yield "    print('expected, as before:', first_result)"
        yield "    print('actual:', actual)"
        yield "    raise SystemExit(1)"

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        if _draws(self.case) or self.script.adapter.waives(self.case, self.script.finding.target.device):
            yield from self._repeated(self._held_to_bound(mismatch))
        else:
            yield "first_result = None"
            yield from self._repeated(self._held_to_first(mismatch))

    def for_fault(self, fault: Fault) -> Iterator[str]:
        return self._repeated(self.printed_call(bool(self.case.upstream)))


def _subject(slot: Slot) -> str:
    return "gradient" if isinstance(slot, str) else "result"


class Determinism(ProbeCheck):
    name = probes.DETERMINISM
    share, share_in_modes = 1.0, 1
    # A result that varies may be wrong by chance, and only the variation can be reproduced.
    precedes_plain_checks = True
    reproducer = _Repetitions
    explanation = (
        "The same call on the same tensors gives different values, in one process and on one thread."
    )

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return [] if catalogue.ops()[op].is_random else [self.name]

    def run(self, run: CaseRun, first: Outcome) -> None:
        run.begin("probe")
        run.report(other=_repeated(run, first))

    def shows_nothing(self, outcome: Outcome) -> bool:
        return is_repeated(outcome)

    def verdict(self, seen: Observation) -> Verdict | None:
        return self.crash(seen) or self.of_answer(seen)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        may_vary = seen.is_waived or _draws(seen.case)
        return self._within_bound(seen, other) if may_vary else self._same_bits(seen, other)

    def _same_bits(self, seen: Observation, again: Outcome) -> Verdict:
        outcome, expected = seen.outcome, seen.expected
        balls = expected.outputs or ()
        slots: list[Slot] = [slot for slot, ball in enumerate(balls) if not isinstance(ball, Unspecified)]
        for slot in (*slots, *(name for name in outcome.gradients if name in expected.gradients)):
            first, later = result_in(outcome, slot), result_in(again, slot)
            if first and later and not first.same_as(later):
                symptom = f"gives a {_subject(slot)} that varies"
                return self.failed(seen, symptom, difference(slot, first, later))
        return PASSED

    def _within_bound(self, seen: Observation, again: Outcome) -> Verdict:
        """If both calls are wrong, the fault is not in the repeating, and is left to the plain checks."""
        first, later = (plain.of_values(call, seen.expected, plain.NAMES) for call in (seen.outcome, again))
        if first.failure and later.failure:
            return INCONCLUSIVE
        if not (failure := first.failure or later.failure):
            return later
        assert isinstance(failure.cause, Mismatch)
        symptom = f"gives a {_subject(failure.cause.slot)} that varies past its bound"
        return self.failed(seen, symptom, failure.cause)


CHECK = Determinism()
