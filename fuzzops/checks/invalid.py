"""The `invalid` check: a call that breaks a constraint of its op raises an exception, and does not crash.

A mode is held to its framework's eager mode: see `execute/mode_blame.py`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import plain, symptoms
from fuzzops.checks.invalid_cases import broken
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import Reproducer, attempted
from fuzzops.checks.verdict import PASSED, Mismatch, Verdict
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball

# Of the valid cases, those from which an invalid one is tried. Each may cost a worker.
_BROKEN_SHARE = 0.08

_STRAY_ON_DEVICE = (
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


def _stray_access(fault: Fault) -> str:
    """The words with which a device has told of one, if it has."""
    return next((words for words in _STRAY_ON_DEVICE if words in fault.text), "")


def _is_rejection(fault: Fault) -> bool:
    if fault.kind == "death":
        return fault.text == "SIGABRT" and _ROCM_TRAP in fault.log
    return fault.kind in ("exception", "poisoned") and not _stray_access(fault)


class _InvalidCall(Reproducer):
    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self.inputs()
        yield f"print({'expected: ' + self.script.finding.expected!r})"
        yield from attempted(self.printed_call(False))
        yield from ("else:", "    raise SystemExit(1)")

    def for_fault(self, fault: Fault) -> Iterator[str]:
        if words := _stray_access(fault):
            yield from self.inputs()
            yield from attempted(self.faulting_call(fault), f"if {words!r} in str(error):", "    raise")
        else:
            yield from super().for_fault(fault)


class InvalidCalls(ProbeCheck):
    name = probes.INVALID
    share_in_modes = 2
    reproducer = _InvalidCall
    explanation = "The call is not valid, so the only right answer is an exception."

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return []

    def more_cases(self, cases: Sequence[Case], is_alone: bool, rng: np.random.Generator) -> Iterable[Case]:
        if cases and catalogue.op_of(cases[0]).is_traced:
            # An exception of a torch reference does not say which constraint is broken.
            return ()
        chosen = [case for case in cases if is_alone or rng.random() < _BROKEN_SHARE]
        return filter(None, (broken(case, rng) for case in chosen))

    def judge(self, seen: Observation, checks: Collection[str]) -> Verdict:
        """An exception is right, and so is a device-side assert. A documented leniency excuses no crash."""
        outcome = seen.outcome
        if (fault := outcome.fault) is None:
            if seen.is_waived:
                return Verdict("unsupported", reason="an invalid call is accepted, as is allowed")
            if seen.case.probe == probes.UNCOVERED and seen.adapter.mode_name == "eager":
                return Verdict("unsupported", reason="the call is accepted, and need not be rejected")
            first = outcome.outputs[0] if outcome.outputs else Tensor("bool", np.zeros(0, bool))
            accepted = Mismatch(0, "accepted", Ball(first.values, first.dtype), first)
            return self.failed(seen, f"accepts an {seen.case.probe}", accepted)
        if fault.stage == "inputs":
            return plain.UNHELD
        if _is_rejection(fault) or symptoms.ran_out_of_memory(fault):
            return plain.NO_KERNEL if seen.adapter.has_no_kernel(fault.text) else PASSED
        return self.faulted(seen, fault)


CHECK = InvalidCalls()
