"""The `gradient` check: each input's gradient lies within the bound of the reference's."""

from collections.abc import Iterator

from fuzzops.checks.check import Check
from fuzzops.checks.compare import compare, zeros_like
from fuzzops.checks.reproducer import Reproducer
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.outcome import Outcome
from fuzzops.reference.expectation import Expectation


class _Backward(Reproducer):
    def needs_backward(self, mismatch: Mismatch) -> bool:
        """Also for a write outside a tensor, whose slot names no input."""
        return True


class Gradient(Check):
    name = "gradient"
    reproducer = _Backward

    def comparisons(self, expected: Expectation, outcome: Outcome) -> Iterator[Mismatch | bool]:
        for name, actual in outcome.gradients.items():
            if ball := expected.gradients.get(name):
                yield compare(name, ball, actual or zeros_like(ball))


CHECK = Gradient()
