"""The `opcheck` check: a `torch.library` op passes torch's test of it, and is right when compiled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import ReproducerWithBackward
from fuzzops.checks.verdict import Verdict
from fuzzops.core import probes
from fuzzops.core.outcome import Outcome

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun

_FORMS = {
    probes.OPCHECK: ("opchecked", "under opcheck"),
    probes.COMPILED: ("compiled", "under torch.compile"),
}
"""By probe: the function of `runners/torch_library.py` that makes the call, and the symptom's end."""


def _wrapped(probe: str, call: str) -> str:
    return f"{_FORMS[probe][0]}(lambda: {call})"


class _WrappedCall(ReproducerWithBackward):
    def calls(self, backward: bool) -> Iterator[str]:
        yield f"result = {_wrapped(self.case.probe, self.script.call_source())}"
        yield from self.script.backward() if backward else ()


class Opcheck(ProbeCheck):
    name = probes.OPCHECK
    # Each takes as long as fifty plain cases.
    share = 0.4
    reproducer = _WrappedCall
    explanation = (
        "The plain call is right, so it is the op's schema, fake kernel or autograd formula that is wrong."
    )

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return (
            list(_FORMS)
            if any(adapter.calls_library_ops and not adapter.mode for adapter in adapters)
            else []
        )

    def run(self, run: CaseRun, first: Outcome) -> None:
        if run.adapter.calls_library_ops and not run.adapter.mode:
            run.begin("probe")
            wrapped = run.beside(run.case.with_probe("", ""))
            call = _wrapped(run.case.probe, run.adapter.spelling(run.case.op, ""))
            wrapped.adapter = replace(run.adapter, spellings={run.case.op: call})
            wrapped.upload()
            run.report(other=wrapped.once_more())

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        return self.held_to_reference(seen, other, _FORMS[seen.case.probe][1])


CHECK = Opcheck()
