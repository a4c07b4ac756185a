"""Part of the `forward` and `gradient` checks: a pointwise value that fits is not NaN or infinite."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from fuzzops.checks.compare import all_finite
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.case import Case
from fuzzops.core.limits import COMPOSED, PROFILES_KEY
from fuzzops.core.outcome import Outcome
from fuzzops.reference import finite
from fuzzops.reference.ball import Ball


def mismatches(
    case: Case, outcome: Outcome, reference_kwargs: Mapping[str, Any], checks: Collection[str]
) -> Iterator[Mismatch]:
    """For an outcome that is nowhere past its bound."""
    if all_finite(outcome):
        return
    expected, actual = finite.precise(case, reference_kwargs), outcome.outputs[0]
    result = expected.outputs[0] if expected.outputs else None
    if not (isinstance(result, Ball) and result.is_float and result.shape == actual.shape):
        return
    if np.broadcast_shapes(*(tensor.shape for tensor in case.tensors.values())) != result.shape:
        return
    judged = finite.exact_operands(case, result.shape, result.dtype) & finite.fits(result.value, result.dtype)
    wrong = np.asarray(judged & ~np.isfinite(actual.values) & np.isinf(result.radius))
    if "forward" in checks and wrong.any():
        yield Mismatch(0, "values", finite.any_finite(result, wrong), actual, wrong)
    # Autograd differentiates each step of a user's formula, and so forms slopes that the op does not have.
    if "gradient" not in checks or COMPOSED in reference_kwargs.get(PROFILES_KEY, ()):
        return
    for name, given in outcome.gradients.items():
        ball = expected.gradients.get(name)
        # The gradient of what is broadcast is a sum.
        if not (given and ball and given.shape == ball.shape == result.shape):
            continue
        wrong = (
            judged & ~np.isfinite(given.values) & np.isinf(ball.radius) & finite.fits(ball.value, ball.dtype)
        )
        if wrong.any():
            # The chain rule multiplies by the derivative, so that must fit too.
            wrong = np.asarray(
                wrong & finite.fits(finite.slopes(case, reference_kwargs)[name].value, ball.dtype)
            )
        if wrong.any():
            yield Mismatch(name, "values", finite.any_finite(ball, wrong), given, wrong)
