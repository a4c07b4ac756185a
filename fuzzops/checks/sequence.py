"""The `sequence` check: a user's kernel is right too when it is called as a model calls it.

A model refills its tensors, keeps earlier results, and runs many forwards before their backwards. So a kernel
that keeps something between calls can be right in each call by itself. Only the case's own call is judged.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code
from fuzzops.checks.compare import is_repeated
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import ReproducerWithBackward, attempted, indented
from fuzzops.checks.verdict import INCONCLUSIVE, Verdict
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.other_call import other_call
from fuzzops.core.outcome import Outcome
from fuzzops.reference.expectation import has_other_call

if TYPE_CHECKING:
    from fuzzops.corpus.script import Script
    from fuzzops.worker.run_case import CaseRun


def _refilled(run: CaseRun) -> Outcome | None:
    if run.case.upstream and run.adapter.may_write:
        # An input that was written to would still lead back into the earlier call's graph.
        return None
    earlier = run.beside(other_call(run.case))
    try:
        earlier.upload()
        earlier.call_again()
        for name, tensor in run.case.tensors.items():
            source = run.transfer.with_storage(tensor)[0]
            run.framework.evaluate(run.adapter.refill, tensor=earlier.held[name], source=source)
    except Exception:
        return None
    run.held = earlier.held
    # The framework's copy may be what is wrong.
    run.report(changed=run.changed(run.held))
    run.transfer.secure()
    return run.once_more()


def _refill_lines(script: Script, backward: bool) -> Iterator[str]:
    for name, tensor in other_call(script.case).tensors.items():
        yield from script.tensor(name, tensor)
    yield script.call_source()
    for name, tensor in script.case.tensors.items():
        yield from script.tensor(f"new_{name}", tensor.untracked())
        yield script.render(script.adapter.refill, tensor=Code(name), source=Code(f"new_{name}"))
    yield from script.calls(backward)


def _interleaved(run: CaseRun) -> Outcome | None:
    run.upload()
    own, later = run.call_again(), run.beside(other_call(run.case))
    try:
        later.upload()
        later.call_again()
    except Exception:
        return None
    own.outcome.outputs = run.results(own.results)
    own.backward()
    return own.outcome


def _interleaved_lines(script: Script, backward: bool) -> Iterator[str]:
    yield from script.inputs()
    yield from script.calls(False)
    for name, tensor in other_call(script.case).tensors.items():
        yield from script.tensor(f"later_{name}", tensor)
    yield script.call_source("later_")
    yield from script.backward() if backward else ()


def _second_backward(run: CaseRun) -> Outcome | None:
    """A kernel may refuse it, as torch does when a saved tensor has been written to."""
    twice = run.beside(run.case, retains=True)
    twice.upload()
    own = twice.call_again()
    with suppress(Exception):
        own.backward()
        # It gets a new upstream gradient. Writing to the first is a matter for `purity`.
        twice.held = {name: twice.held[name] for name in run.case.tensors}
        own.backward()
        return own.outcome
    return None


def _second_backward_lines(script: Script, backward: bool) -> Iterator[str]:
    yield from script.inputs()
    yield from script.calls(False)
    if backward:
        twice = ["for _ in range(2):", *indented(script.backward(retains=True))]
        yield from attempted(twice, "raise SystemExit(0) from None")


class _Form(NamedTuple):
    run: Callable[[CaseRun], Outcome | None]
    """None if a call that is not judged has raised."""
    lines: Callable[[Script, bool], Iterator[str]]
    words: str
    """They end the symptom."""


_FORMS = {
    probes.REFILL: _Form(_refilled, _refill_lines, "after a refill"),
    probes.ANOTHER_CALL: _Form(_interleaved, _interleaved_lines, "after another call"),
    probes.TWO_BACKWARDS: _Form(_second_backward, _second_backward_lines, "in a second backward"),
}


def _probes_of(adapter: Adapter) -> list[str]:
    if not adapter.is_kernel or adapter.mode:
        return []
    found = [probes.ANOTHER_CALL, probes.LARGER_CALL, probes.LARGER_BATCH]
    if adapter.refill:
        found.append(probes.REFILL)
    # A backward may have clobbered the inputs that the next would need.
    if adapter.backward and adapter.retaining_backward and set(adapter.may_write) <= {probes.UPSTREAM}:
        found.append(probes.TWO_BACKWARDS)
    return found


def _suits(case: Case) -> bool:
    if case.probe == probes.TWO_BACKWARDS:
        return bool(case.upstream)
    if case.probe == probes.REFILL and any(tensor.overlaps for tensor in case.tensors.values()):
        return False
    return bool(case.elements)


class _Calls(ReproducerWithBackward):
    def inputs(self) -> Iterator[str]:
        """They are made between the calls."""
        return iter(())

    def calls(self, backward: bool) -> Iterator[str]:
        return _FORMS[probes.variant_of(self.case.probe)].lines(self.script, backward)


class CallSequences(ProbeCheck):
    name = probes.SEQUENCE
    share = 2.0
    reproducer = _Calls
    explanation = "The call is right by itself, so the kernel keeps something from one call to the next."

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return list(dict.fromkeys(probe for adapter in adapters for probe in _probes_of(adapter)))

    def probed(self, case: Case, probe: str, rng: Generator) -> Case:
        probed = case.with_probe(probe, "")
        if not has_other_call(probed):
            probed = case.with_probe(probes.ANOTHER_CALL, "")
        return probed if _suits(probed) else case

    def run(self, run: CaseRun, first: Outcome) -> None:
        if run.case.probe in _probes_of(run.adapter) and _suits(run.case):
            run.begin("probe")
            run.forget_canaries()
            run.report(other=_FORMS[probes.variant_of(run.case.probe)].run(run))

    def shows_nothing(self, outcome: Outcome) -> bool:
        return is_repeated(outcome)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        if seen.outcome.changed:
            return INCONCLUSIVE
        return self.held_to_reference(seen, other, _FORMS[probes.variant_of(seen.case.probe)].words)


CHECK = CallSequences()
