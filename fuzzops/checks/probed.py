"""The checks that judge a probe: `determinism`, `purity`, `variants` and `invalid`."""

from dataclasses import replace

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import plain, symptoms
from fuzzops.checks.compare import difference
from fuzzops.checks.differential import result_in
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Failure, Mismatch, Slot, Verdict
from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import GAP_VALUE, Case, Tensor
from fuzzops.core.op import Unspecified
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

STRAY_ON_DEVICE = (
    "illegal memory access",
    "illegal address",
    "misaligned address",
    "invalid program counter",
    "hardware stack error",
    "not supported on global/shared address space",
    "CUDA_ERROR_ILLEGAL_ADDRESS",
    "CUDA_ERROR_MISALIGNED_ADDRESS",
)
"""How a GPU tells of what would be a segfault on the CPU. An assert or a trap has other words."""
_ROCM_TRAP = "HSA_STATUS_ERROR_EXCEPTION"
"""ROCm's runtime logs this and aborts the process at a device-side assert. A stray access has other words."""


def _failed(case: Case, outcome: Outcome, symptom: str, mismatch: Mismatch) -> Verdict:
    return Verdict("failed", Failure(probes.check_of(case.probe), symptom, mismatch, outcome.route))


def _faulted(case: Case, outcome: Outcome, fault: Fault) -> Verdict:
    check = probes.check_of(case.probe)
    return Verdict("failed", Failure(check, symptoms.of_fault(fault), fault, outcome.route))


def strays_on_device(fault: Fault) -> bool:
    return any(words in fault.text for words in STRAY_ON_DEVICE)


def _is_rejection(fault: Fault) -> bool:
    if fault.kind == "death":
        return fault.text == "SIGABRT" and _ROCM_TRAP in fault.log
    return fault.kind in ("exception", "poisoned") and not strays_on_device(fault)


def invalid(case: Case, outcome: Outcome, adapter: Adapter, device: str) -> Verdict:
    """An exception is right, and so is a device-side assert. A documented leniency excuses no crash."""
    fault = outcome.fault
    if fault is None:
        if adapter.waives(case, device):
            return Verdict("unsupported", reason="an invalid call is accepted, as is allowed")
        first = outcome.outputs[0] if outcome.outputs else Tensor("bool", np.zeros(0, bool))
        accepted = Mismatch(0, "accepted", Ball(first.values, first.dtype), first)
        return _failed(case, outcome, f"accepts an {case.probe}", accepted)
    if fault.stage == "inputs":
        return plain.UNHELD
    if _is_rejection(fault) or symptoms.ran_out_of_memory(fault):
        return plain.NO_KERNEL if adapter.has_no_kernel(fault.text) else PASSED
    return _faulted(case, outcome, fault)


def is_written(case: Case, name: str) -> bool:
    """A write in a graph may reach any input through a view."""
    return any(
        call.in_place or catalogue.ops()[call.op].parameter(argument).role == "written"
        for call in case.calls
        for argument, operand in call.operands.items()
        if call.in_place or operand == name
    )


def purity(case: Case, outcome: Outcome) -> Verdict:
    for name, now in (outcome.changed or {}).items():
        if name not in case.tensors:
            place = next(place for place in case.seeded if probes.upstream_name(place) == name)
            before = case.upstream_tensor(outcome.outputs[place].shape, outcome.outputs[place].dtype, place)
            return _failed(case, outcome, "changes the upstream gradient", difference(name, before, now))
        if not is_written(case, name):
            return _failed(case, outcome, "changes an input", difference(name, case.tensors[name], now))
    return PASSED


def determinism(case: Case, outcome: Outcome, again: Outcome, expected: Expectation) -> Verdict:
    balls = expected.outputs or ()
    slots: list[Slot] = [slot for slot, ball in enumerate(balls) if not isinstance(ball, Unspecified)]
    for slot in (*slots, *(name for name in outcome.gradients if name in expected.gradients)):
        first, later = result_in(outcome, slot), result_in(again, slot)
        if first and later and not first.same_as(later):
            subject = "gradient" if isinstance(slot, str) else "result"
            return _failed(case, outcome, f"gives a {subject} that varies", difference(slot, first, later))
    return PASSED


def bounded_variation(case: Case, outcome: Outcome, again: Outcome, expected: Expectation) -> Verdict:
    """Where the bits may vary, both calls are held to the reference.

    If both are wrong, the fault is not in the repeating, and is left to the plain checks.
    """
    first, later = (plain.of_values(call, expected, ("forward", "gradient")) for call in (outcome, again))
    if first.failure and later.failure:
        return INCONCLUSIVE
    if not (failure := first.failure or later.failure):
        return later
    assert isinstance(failure.cause, Mismatch)
    subject = "gradient" if isinstance(failure.cause.slot, str) else "result"
    return _failed(case, outcome, f"gives a {subject} that varies past its bound", failure.cause)


def variants(case: Case, outcome: Outcome, varied: Outcome, expected: Expectation) -> Verdict:
    """Both forms are held to the reference, since two right results need not have the same bits."""
    form = symptoms.of_variant(case.probe)
    if gaps := varied.gaps:
        before = Tensor(gaps.dtype, dtypes.convert(np.full(gaps.shape, GAP_VALUE), gaps.dtype))
        if not gaps.same_as(before):
            strayed = replace(difference(0, before, gaps), aspect="gaps")
            return _failed(case, outcome, f"writes outside its view {form}", strayed)
    found = plain.of_values(varied, expected, ("forward",))
    if not found.failure:
        return found
    if plain.of_values(outcome, expected, ("forward",)).failure:
        return INCONCLUSIVE
    assert isinstance(found.failure.cause, Mismatch)
    return _failed(case, outcome, f"{found.failure.symptom} {form}", found.failure.cause)


def verdict(
    case: Case, outcome: Outcome, expected: Expectation, adapter: Adapter, device: str
) -> Verdict | None:
    """On the probe of a valid case whose plain call returned. None if there is nothing to judge."""
    if case.probe == probes.PURITY:
        return purity(case, outcome)
    fault = outcome.fault
    if fault and symptoms.is_crash(fault):
        return INCONCLUSIVE if symptoms.ran_out_of_memory(fault) else _faulted(case, outcome, fault)
    is_waived = adapter.waives(case, device)
    if is_waived and case.probe != probes.DETERMINISM:
        return None
    if fault:
        # Elements that share their memory cannot all be written, so refusing them is right.
        if case.probe == probes.IN_PLACE and next(iter(case.tensors.values())).overlaps:
            return PASSED
        return plain.of_fault(case, fault, outcome.route, expected, adapter)
    if outcome.other is None:
        return None
    if case.probe == probes.DETERMINISM:
        return (bounded_variation if is_waived else determinism)(case, outcome, outcome.other, expected)
    return variants(case, outcome, outcome.other, expected)
