"""The `forward` check: each result has the reference's shape and dtype, and lies within its bound."""

from collections.abc import Iterator

from fuzzops.checks.check import Check
from fuzzops.checks.compare import compare, miscounted
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.outcome import Outcome
from fuzzops.reference.expectation import Expectation


class Forward(Check):
    name = "forward"

    def comparisons(self, expected: Expectation, outcome: Outcome) -> Iterator[Mismatch | bool]:
        balls = expected.outputs or ()
        if len(balls) != len(outcome.outputs):
            yield miscounted(len(balls), len(outcome.outputs))
        for slot, (ball, actual) in enumerate(zip(balls, outcome.outputs, strict=False)):
            yield compare(slot, ball, actual)


CHECK = Forward()
