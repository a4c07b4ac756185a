"""The strict profile's part of the `forward` and `gradient` checks. It sees only what has passed without it.

So a failure here needs the profile, and its symptom says so.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.compare import compare, zeros_like
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Outcome
from fuzzops.reference import finite, strict
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.zeros import SignedBall

Kwargs = Mapping[str, Any]
Comparisons = Iterator[Mismatch | bool]


def _zeros(case: Case, outcome: Outcome, expected: Expectation, kwargs: Kwargs) -> Comparisons:
    results = strict.with_signed_zeros(case, expected, kwargs)
    for slot, (ball, actual) in enumerate(zip(results, outcome.outputs, strict=False)):
        if not isinstance(ball, Ball) or (ball.shape, ball.dtype) != (actual.shape, actual.dtype):
            continue
        # Only the calls of a graph can make more of a sign than a sign.
        if case.is_graph and isinstance(usual := (expected.outputs or ())[slot], Ball):
            yield compare(slot, ball.undecided(ball.radius >= usual.radius), actual)
        if ball.dtype in dtypes.FLOATS:
            zeros = (ball.value == 0) & (ball.radius == 0) & (actual.values == 0)
            if (wrong := np.asarray(zeros & (np.signbit(ball.value) != np.signbit(actual.values)))).any():
                signed = SignedBall(ball.value, ball.dtype, np.where(wrong, 0, np.inf))
                yield Mismatch(slot, "values", signed, actual, wrong)


def _sums(case: Case, outcome: Outcome, expected: Expectation, kwargs: Kwargs) -> Comparisons:
    grammar, result = catalogue.grammar(), (expected.outputs or ())[0]
    is_sum = case.op in grammar.sums or case.op in grammar.stepwise
    is_open = (
        is_sum
        and isinstance(result, Ball)
        and result.is_float
        and not np.isfinite(result.value + result.radius).all()
    )
    if is_open and (ball := strict.without_overflow(case, kwargs)):
        yield compare(0, ball, outcome.outputs[0])


def _tails(case: Case, outcome: Outcome, expected: Expectation, kwargs: Kwargs) -> Comparisons:
    result = (expected.outputs or ())[0]
    if not (finite.is_pointwise(case) and isinstance(result, Ball)):
        return
    for name, actual in outcome.gradients.items():
        usual = expected.gradients.get(name)
        if (
            usual
            and usual.dtype in dtypes.FLOATS
            and (usual.shape, usual.dtype) == (result.shape, result.dtype)
        ):
            try:
                yield compare(name, strict.tail(case, name, result, kwargs), actual or zeros_like(usual))
            except Invalid:
                continue


_DEMANDS = (
    ("forward", _zeros, "by the sign of a zero"),
    ("forward", _sums, "where a step overflows"),
    ("gradient", _tails, "in a tail"),
)


def mismatches(
    case: Case, outcome: Outcome, expected: Expectation, kwargs: Kwargs, checks: Collection[str]
) -> Iterator[tuple[Mismatch, str]]:
    """Each with the words that end its symptom. All count as slight, so that none explains a gross error."""
    for check, comparisons, words in _DEMANDS:
        for found in comparisons(case, outcome, expected, kwargs) if check in checks else ():
            if isinstance(found, Mismatch) and found.aspect == "values":
                yield replace(found, inexact=True), f"{words}, {symptoms.STRICTLY}"
