"""The `differential` check: compares targets with each other on one case.

Where no bound decides, two correct kernels may differ by any amount, so a difference alone is
never a finding. Agreement settles such a case as passed. A difference becomes a finding only when
the reference can say who is wrong, which matters when this check runs without the other two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fuzzops.checks.check import Check
from fuzzops.checks.compare import compare, result_in
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Slot, Verdict
from fuzzops.core.dtypes import FORMATS, wide
from fuzzops.core.outcome import Outcome
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball


class Differential(Check):
    """It needs the outcomes of several targets, so the executor calls `settle` and `alone`."""

    name = "differential"


CHECK = Differential()


def _agreements(outcome: Outcome, peer: Outcome, slots: Sequence[Slot]) -> Iterator[bool]:
    for slot in slots:
        ours, theirs = result_in(outcome, slot), result_in(peer, slot)
        if ours is None or theirs is None:
            yield ours is theirs
        elif theirs.dtype in FORMATS:
            value = wide(theirs.values)
            yield compare(slot, Ball(value, theirs.dtype, bounds.close(value, theirs.dtype)), ours) is True
        else:
            yield compare(slot, Ball(theirs.values, theirs.dtype), ours) is True


def settle(outcome: Outcome, peers: Sequence[Outcome]) -> Verdict:
    """The verdict on a case that the reference cannot decide."""
    slots: list[Slot] = [*range(len(outcome.outputs)), *outcome.gradients]
    return PASSED if slots and any(all(_agreements(outcome, peer, slots)) for peer in peers) else INCONCLUSIVE


def alone(verdict: Verdict, outcome: Outcome, peers: Sequence[Outcome]) -> Verdict:
    """The verdict when only differences between targets count. `verdict` is the reference's."""
    failure = verdict.failure
    if failure and isinstance(failure.cause, Mismatch) and failure.is_of_a_result:
        slot = failure.cause.slot
        answered = [peer for peer in peers if result_in(peer, slot)]
        if any(not all(_agreements(outcome, peer, [slot])) for peer in answered):
            return Verdict("failed", replace(failure, check=CHECK.name))
        return settle(outcome, peers)
    return (
        verdict
        if failure or verdict.status == "unsupported" or (verdict is PASSED and peers)
        else settle(outcome, peers)
    )
