"""The `metadata` check: what a framework says of a result without computing it is true of the result.

Compilers and exporters plan by fake tensors and inferred shapes, and code after a compiled function relies on
the strides and the aliasing that eager mode gives.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.program import NAME, call_definition
from fuzzops.adapters.template import Code
from fuzzops.adapters.transforms import Description
from fuzzops.checks import plain
from fuzzops.checks.compare import miscounted
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import SHOW_BOTH, Reproducer
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Verdict
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome, ResultMetadata
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun

_FIELDS = ResultMetadata._fields
_SYMPTOMS = {
    "number": "gives another number of results",
    "dtype": "gives another dtype",
    "shape": "gives another shape",
    "strides": "gives other strides",
    "storage": "shares memory otherwise",
}


def _descriptions(op: str, adapter: Adapter) -> Iterator[Description]:
    for description in adapter.metadata.descriptions:
        if adapter.mode_name not in description.modes:
            continue
        names_device = re.search(r"\bdevice\b", str(adapter.spellings.get(op, "")))
        if description.leaves_device and (adapter.is_kernel or names_device):
            continue
        # Another kernel would read memory that is not there, or keep a fake tensor for its next call.
        if adapter.mode_name != "eager" or not adapter.is_kernel or adapter.calls_library_ops:
            yield description


def _description(case: Case, adapter: Adapter) -> Description | None:
    if case.compile_options.number:
        return None
    return next((found for found in _descriptions(case.op, adapter) if found.probe == case.probe), None)


def _significant(told: ResultMetadata) -> ResultMetadata:
    """Nothing follows from the stride of an axis of length 1, or from where an empty tensor lies."""
    if told.shape is None or told.strides is None:
        return told
    if 0 in told.shape:
        return told._replace(strides=None, storage=None)
    pairs = zip(told.shape, told.strides, strict=True)
    return told._replace(strides=tuple(None if length == 1 else stride for length, stride in pairs))


def _agree(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return len(ours) == len(theirs) and all(map(_agree, ours, theirs))
    return ours is None or theirs is None or bool(ours == theirs)


def _difference(right: ResultMetadata, told: ResultMetadata) -> str:
    """The first field that they differ in."""
    pairs = zip(_FIELDS, _significant(right), _significant(told), strict=True)
    return next((field for field, ours, theirs in pairs if not _agree(ours, theirs)), "")


def _words(field: str, told: ResultMetadata, case: Case, place: int) -> str:
    if field != "storage":
        return f"the {field} {getattr(told, field)}"
    names = [*case.tensors, *(f"result {earlier}" for earlier in range(place))]
    return next((f"a view of {name}" for name in names[told.storage :]), "memory of its own")


def _mismatch(place: int, expected: str, actual: str) -> Mismatch:
    nothing = np.zeros(0, bool)
    return Mismatch(
        place, "metadata", Ball(nothing, "bool"), Tensor("bool", nothing), words=(expected, actual)
    )


class _Described(Reproducer):
    def calls(self, backward: bool) -> Iterator[str]:
        script, adapter = self.script, self.script.adapter
        yield from script.calls(False)
        if not (description := _description(self.case, adapter)):
            return
        inputs = [Code(script.variable(name)) for name in self.case.tensors]
        results = Code("result" if script.is_sequence else "[result]")
        if adapter.metadata.of_results:
            yield f"own = {script.render(adapter.metadata.of_results, results=results, inputs=inputs)}"
        else:
            dtype = script.render(adapter.dtype_name, tensor=Code("y"))
            yield f"own = [({dtype}, tuple(y.shape)) for y in {results.source}]"
        if not script.definition():
            yield call_definition(self.case, adapter, script.finding.target.device)
        yield from script.inputs() if self.case.is_graph else ()
        given = {**script.mode_variables, NAME: Code(NAME), "inputs": inputs}
        yield f"described = {script.render(description.template, **given)}"

    def conclusion(self, mismatch: Mismatch) -> Iterator[str]:
        description = _description(self.case, self.script.adapter)
        assert description
        right, told = ("own", "described")[:: 1 if description.measure == "target" else -1]
        pairs, field, test = self.script.outcome.metadata, "", "actual == expected"
        if mismatch.aspect == "metadata":
            assert isinstance(mismatch.slot, int)
            field = _difference(*pairs[mismatch.slot])
            places = f"[{mismatch.slot}][{_FIELDS.index(field)}]"
            yield f"expected, actual = {right}{places}, {told}{places}  # The {field}."
        else:
            yield f"expected, actual = len({right}), len({told})"
        yield from SHOW_BOTH
        if field == "shape":
            test = "len(actual) == len(expected) and all(a in (None, e) for a, e in zip(actual, expected))"
        elif field == "strides":
            axes = f"zip(own[{mismatch.slot}][1], actual, expected, strict=True)"
            test = f"all(n == 1 or a == e for n, a, e in {axes})"
        yield f"raise SystemExit(0 if {test} else 1)"

    def faulting_call(self, fault: Fault) -> list[str]:
        return [*self.calls(False), "print('actual:', described)"]


class MetadataCheck(ProbeCheck):
    name = probes.METADATA
    share, share_for_kernels = 0.08, 0.3
    share_in_modes = 2
    reproducer = _Described
    explanation = "The values are right, but code that plans by one account of the result gets the other."

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return list({found.probe: None for adapter in adapters for found in _descriptions(op, adapter)})

    def run(self, run: CaseRun, first: Outcome) -> None:
        if not (description := _description(run.case, run.adapter)):
            return
        run.begin("probe")
        framework, own = run.framework, [(output.dtype, output.shape) for output in first.outputs]
        if template := run.adapter.metadata.of_results:
            run.upload()
            own = framework.evaluate(
                template, results=run.call_again().results, inputs=list(run.held.values())
            )
        run.upload()
        described = framework.evaluate(description.template, **run.program_variables())
        right, told = (own, described) if description.measure == "target" else (described, own)
        pairs = zip(right, told, strict=False)
        run.report(
            metadata=tuple((ResultMetadata(*ours), ResultMetadata(*theirs)) for ours, theirs in pairs),
            other=Outcome(first.outputs if len(own) == len(described) else ()),
        )

    def of_answer(self, seen: Observation) -> Verdict | None:
        """A kernel need not have a fake one, and one that raises is `opcheck`'s to report."""
        if seen.outcome.fault and seen.adapter.is_kernel:
            return Verdict("unsupported", reason="the kernel cannot be described")
        return super().of_answer(seen)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        """A real result of the wrong shape or dtype is no measure, and is the `forward` check's to report."""
        outputs, form = seen.outcome.outputs, seen.case.probe.partition(" ")[2]
        failure = plain.of_values(seen.outcome, seen.expected, ("forward",)).failure
        if failure and isinstance(failure.cause, Mismatch) and failure.cause.aspect != "values":
            return INCONCLUSIVE
        if len(other.outputs) != len(outputs):
            mismatch = miscounted(len(outputs), len(seen.outcome.metadata))
            return self.failed(seen, f"{_SYMPTOMS['number']} {form}", mismatch)
        for place, (right, told) in enumerate(seen.outcome.metadata):
            if field := _difference(right, told):
                words = (_words(field, metadata, seen.case, place) for metadata in (right, told))
                return self.failed(seen, f"{_SYMPTOMS[field]} {form}", _mismatch(place, *words))
        return PASSED


CHECK = MetadataCheck()
