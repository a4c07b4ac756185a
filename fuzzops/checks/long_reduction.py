"""The `long-reduction` check: a sum or a norm is right over tens of millions of elements too.

Its cases come from `--size large`. They stay small, and the worker repeats them: see `core/repetition.py`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code
from fuzzops.checks import symptoms
from fuzzops.checks.compare import compare
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import SHOW_BOTH, Reproducer
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Verdict
from fuzzops.core import probes, repetition
from fuzzops.core.outcome import Outcome
from fuzzops.reference import long_sums

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun


class _Repeated(Reproducer):
    def inputs(self) -> Iterator[str]:
        times = repetition.repeats(self.case)
        for name, tensor in self.case.tensors.items():
            lines: list[str] = []
            values = self.script.array(name, tensor.values, tensor.dtype, lines)
            tiled = f"np.tile({values}, {repetition.factors(self.case, tensor, times)})"
            yield from lines
            yield f"{name} = {self.script.upload(tiled, tensor.dtype)}"

    def calls(self, backward: bool) -> Iterator[str]:
        long = repetition.repeated(self.case, repetition.repeats(self.case), is_blank=True)
        args = long.bound({name: Code(name, tensor.shape) for name, tensor in long.tensors.items()})
        spelling = self.script.adapter.spelling(long.op, self.script.finding.route)
        yield f"result = {self.script.render(spelling, **args)}"

    def conclusion(self, mismatch: Mismatch) -> Iterator[str]:
        actual = self.script.download(self.held(mismatch.slot), mismatch.expected.dtype)
        ends = ", ".join(f"-{length}:" for length in mismatch.expected.shape)
        yield f"actual = {actual}[{ends}]" if ends else f"actual = {actual}"
        right = yield from self.script.compared(mismatch)
        yield from SHOW_BOTH
        yield f"raise SystemExit(0 if {right} else 1)"


class LongReduction(ProbeCheck):
    name = probes.LONG
    reproducer = _Repeated

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return []

    def run(self, run: CaseRun, first: Outcome) -> None:
        if not long_sums.suits(run.case):
            return
        run.begin("probe")
        length, times = repetition.period(run.case), repetition.repeats(run.case)
        long = run.beside(repetition.repeated(run.case, times))
        long.upload()
        _, outcome = long.forward(long.held)
        ends = (
            replace(out, values=repetition.last_period(out.values, length, times)) for out in outcome.outputs
        )
        run.report(other=Outcome(tuple(ends)))

    def _is_valid(self, seen: Observation) -> bool:
        long = repetition.repeated(seen.case, repetition.repeats(seen.case), is_blank=True)
        return not seen.adapter.gap(long)

    def verdict(self, seen: Observation) -> Verdict | None:
        """What cannot be told of the long call is not held against it, even if it raises."""
        expected = long_sums.results(seen.case, seen.expected.reference_kwargs)
        if not (expected and self._is_valid(seen)):
            return INCONCLUSIVE
        if seen.outcome.fault or not (other := seen.outcome.other):
            return super().verdict(seen)
        found = [compare(slot, *pair) for slot, pair in enumerate(zip(expected, other.outputs, strict=False))]
        for mismatch in found:
            if isinstance(mismatch, Mismatch) and mismatch.aspect == "values":
                return self.failed(seen, f"{symptoms.of_mismatch(mismatch)} in a long reduction", mismatch)
        return PASSED if all(right is True for right in found) else INCONCLUSIVE


CHECK = LongReduction()
