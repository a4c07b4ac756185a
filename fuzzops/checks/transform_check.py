"""A check that calls the op inside a framework's transforms, such as `jvp` and `vmap`.

It writes a function, `transformed`, around the case's `program`. A worker runs that source, and a reproducer
prints it. Every name in it is one of an op's parameters or is made here.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.program import NAME, call_definition
from fuzzops.adapters.template import Code, render
from fuzzops.adapters.transforms import Transforms
from fuzzops.checks import symptoms
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import Reproducer, indented
from fuzzops.checks.verdict import INCONCLUSIVE, Mismatch, Slot, Verdict
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor

if TYPE_CHECKING:
    from fuzzops.corpus.script import Script
    from fuzzops.reference.expectation import Expectation
    from fuzzops.worker.run_case import CaseRun

# A probe's reference takes as long as ten plain ones, and these bugs seldom need a size.
_MOST_ELEMENTS = 4096

NOT_TRANSFORMABLE = Verdict("unsupported", reason="the kernel raises under the transform")


class Transformed(NamedTuple):
    body: Sequence[str]
    """The lines of a function of `tensors`. It returns a tuple, with a tensor for each of `slots`."""
    tensors: Mapping[str, Tensor]
    slots: Sequence[Slot]

    @property
    def source(self) -> list[str]:
        return function("transformed", self.tensors, self.body)


def function(name: str, parameters: Iterable[str], body: Iterable[str]) -> list[str]:
    return [f"def {name}({', '.join(parameters)}):", *indented(body)]


def applied(template: str, name: str, inputs: Iterable[str], **more: Iterable[str | int | None]) -> str:
    """A transform's template, on the function `name`. Strings name variables."""
    values = {
        key: tuple(Code(item) if isinstance(item, str) else item for item in items)
        for key, items in {"inputs": inputs, **more}.items()
    }
    return render(template, {"function": Code(name), **values})


def differentiable_part(case: Case, places: Sequence[int]) -> list[str]:
    """Defines `results`, from the inputs that ask for a gradient to the results at `places`."""
    call = f"{NAME}({', '.join(case.tensors)})"
    returned = f"{call}[{places[0]}:{places[0] + 1}]"
    if places[1:]:
        returned = f"tuple(y for place, y in enumerate({call}) if place in {tuple(places)})"
    return function("results", case.differentiated, [f"return {returned}"])


def upstreams(case: Case, outputs: Sequence[Tensor], places: Sequence[int]) -> dict[str, Tensor]:
    return {
        probes.upstream_name(place): case.upstream_tensor(outputs[place].shape, outputs[place].dtype, place)
        for place in places
    }


def outcome_of(slots: Sequence[Slot], tensors: Sequence[Tensor]) -> Outcome:
    """Its outputs are those of the slots that are positions, in their order."""
    pairs = list(zip(slots, tensors, strict=True))
    return Outcome(
        tuple(tensor for slot, tensor in pairs if isinstance(slot, int)),
        {slot: tensor for slot, tensor in pairs if isinstance(slot, str)},
    )


def _lacks_a_derivative(expected: Expectation) -> bool:
    """As at a singular matrix. A transform may then raise, though the plain backward has not."""
    return not all(np.isfinite(ball.value + ball.radius).all() for ball in expected.gradients.values())


def _compiler(adapter: Adapter) -> str | None:
    """None in a mode that takes no transforms."""
    return "function" if adapter.mode_name == "eager" else adapter.transforms.compilers.get(adapter.mode_name)


class TransformedCall(Reproducer):
    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self._transformed = self._check().transformed(self.case, script.adapter, script.outcome)

    def _check(self) -> TransformCheck:
        check = self.script.check
        assert isinstance(check, TransformCheck)
        return check

    def inputs(self) -> Iterator[str]:
        if not self._transformed:
            yield from super().inputs()
            return
        if not self.script.definition():
            yield call_definition(self.case, self.script.adapter, self.script.finding.target.device)
            yield ""
        yield from (*self._transformed.source, "")
        for name, tensor in self._transformed.tensors.items():
            yield from self.script.tensor(self.script.variable(name), tensor)

    def calls(self, backward: bool) -> Iterator[str]:
        if not self._transformed:
            yield from super().calls(backward)
            return
        callee = render(_compiler(self.script.adapter) or "", {"function": Code("transformed")})
        yield f"result = {callee}({', '.join(map(self.script.variable, self._transformed.tensors))})"

    def held(self, slot: Slot = 0) -> str:
        return f"result[{self._transformed.slots.index(slot)}]" if self._transformed else super().held(slot)

    def comparison(self, mismatch: Mismatch) -> Any:
        return self.script.comparison(mismatch, self.held(mismatch.slot))

    def faulting_call(self, fault: Fault) -> list[str]:
        if not self._transformed:
            return super().faulting_call(fault)
        return [*self.calls(False), "print('actual:', result)"]


class TransformCheck(ProbeCheck):
    """It needs a `name`, `can`, `body` and `compare`."""

    # Each takes as long as ten to twenty plain cases.
    share, share_for_kernels = 0.05, 0.2
    share_in_modes = 1
    needs_own_program = True
    reproducer = TransformedCall

    def can(self, probe: str, transforms: Transforms) -> bool:
        raise NotImplementedError

    def body(self, case: Case, transforms: Transforms, plain: Outcome) -> Transformed | None:
        """`plain` is what the plain call has given."""
        raise NotImplementedError

    def transforms_of(self, adapter: Adapter) -> Transforms:
        return adapter.transforms

    def runs_on(self, probe: str, adapter: Adapter) -> bool:
        # A transform refuses to write to its inputs, or spoils those of a later derivative.
        is_possible = _compiler(adapter) and not adapter.may_write
        return bool(is_possible) and self.can(probe, self.transforms_of(adapter))

    def forms(self) -> Sequence[str]:
        return [self.name]

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        known = catalogue.ops()[op]
        if known.writes or known.is_random or not known.reference:
            return []
        return [probe for probe in self.forms() if any(self.runs_on(probe, adapter) for adapter in adapters)]

    def wants(self, case: Case) -> bool:
        return bool(case.tensors) and case.elements <= _MOST_ELEMENTS

    def probed(self, case: Case, probe: str, rng: Generator) -> Case:
        return case.with_probe(probe, "") if self.wants(case) else case

    def transformed(self, case: Case, adapter: Adapter, plain: Outcome) -> Transformed | None:
        if case.is_graph or case.compile_options or not (plain.outputs and self.runs_on(case.probe, adapter)):
            return None
        return self.body(case, self.transforms_of(adapter), plain)

    def run(self, run: CaseRun, first: Outcome) -> None:
        if not (transformed := self.transformed(run.case, run.adapter, first)):
            return
        run.begin("probe")
        source = [call_definition(run.case, run.adapter, run.framework.device), *transformed.source]
        layouts = tuple((t.dtype, t.shape, t.strides, t.offset) for t in transformed.tensors.values())
        callee = run.framework.defined(
            "\n".join(source), "transformed", _compiler(run.adapter) or "", layouts
        )
        results = callee(*map(run.framework.upload, transformed.tensors.values()))
        run.report(other=self.completed(run, outcome_of(transformed.slots, run.results(results)), first))

    def completed(self, run: CaseRun, other: Outcome, first: Outcome) -> Outcome:
        """In the worker: `other` with whatever else `compare` needs."""
        return other

    def of_answer(self, seen: Observation) -> Verdict | None:
        """Nobody expects a transform to see into a kernel that reads memory by itself."""
        if seen.outcome.fault and seen.adapter.is_kernel:
            return NOT_TRANSFORMABLE
        fault = seen.outcome.fault
        if fault and not symptoms.is_crash(fault) and _lacks_a_derivative(seen.expected):
            return INCONCLUSIVE
        return super().of_answer(seen)

    def wrong(self, seen: Observation, mismatch: Mismatch, subject: str, form: str = "") -> Verdict:
        symptom = symptoms.parse(symptoms.of_mismatch(mismatch))
        return self.failed(
            seen, str(replace(symptom, subject=subject or symptom.subject, form=form)), mismatch
        )
