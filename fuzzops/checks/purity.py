"""The `purity` check: a call leaves its inputs and its upstream gradient as they were."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING

from fuzzops.checks.compare import difference
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import Reproducer
from fuzzops.checks.verdict import PASSED, Mismatch, Slot, Verdict
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun


def is_written(case: Case, name: str) -> bool:
    """A write in a graph may reach any input through a view."""
    return any(
        call.in_place or catalogue.ops()[call.op].parameter(argument).role == "written"
        for call in case.calls
        for argument, operand in call.operands.items()
        if call.in_place or operand == name
    )


def _changed(name: str, before: Tensor, after: Tensor) -> Mismatch:
    return replace(difference(name, before, after), is_input=True)


class _InputsAfterwards(Reproducer):
    """A slot is the name of an input, and stands for that input and not for its gradient."""

    def held(self, slot: Slot = 0) -> str:
        return self.script.variable(slot) if isinstance(slot, str) else super().held(slot)

    def comparison(self, mismatch: Mismatch) -> Generator[str, None, str]:
        return self.script.comparison(mismatch, self.held(mismatch.slot))


class Purity(ProbeCheck):
    name = probes.PURITY
    share, share_in_modes = 2.0, 3
    calls_again = False
    reproducer = _InputsAfterwards

    def run(self, run: CaseRun, first: Outcome) -> None:
        run.report(changed=run.changed(run.held | run.leaves))

    def shows_nothing(self, outcome: Outcome) -> bool:
        return True

    def verdict(self, seen: Observation) -> Verdict:
        case, outputs = seen.case, seen.outcome.outputs
        for name, now in (seen.outcome.changed or {}).items():
            if (name if name in case.tensors else probes.UPSTREAM) in seen.adapter.may_write:
                continue
            if name not in case.tensors:
                place = next(place for place in case.seeded if probes.upstream_name(place) == name)
                before = case.upstream_tensor(outputs[place].shape, outputs[place].dtype, place)
                return self.failed(seen, "changes the upstream gradient", _changed(name, before, now))
            if not is_written(case, name):
                return self.failed(seen, "changes an input", _changed(name, case.tensors[name], now))
        return PASSED


CHECK = Purity()
