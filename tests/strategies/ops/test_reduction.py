"""Reductions, extremes, spreads, quantiles and scans."""

import math

import numpy as np
import pytest

from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

inf, nan, log = np.inf, np.nan, math.log


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("sum", {"x": [1 + 2j, 3 - 1j], "of": "complex64"}, [4 + 1j]),
        ("nansum", {"x": [[1, nan], [inf, -inf]], "dim": 1}, [[1, nan]]),
        ("nanmean", {"x": [[1, nan, 2], [nan, nan, nan]], "dim": 1}, [[1.5, nan]]),
        ("all", {"x": [[nan, 1], [0, 1]], "dim": 1}, [[True, False]]),
        ("any", {"x": np.zeros(0)}, [False]),
        ("count_nonzero", {"x": [0, -0.0, nan, 1e-45]}, [2]),
        ("amin", {"x": [[1, nan, -7]], "dim": 1}, [[nan]]),
        ("argmin", {"x": [3, 1, 1]}, [1]),
        ("max", {"x": [[1, nan, 7]], "dim": 1}, [[nan], [1]]),
        ("min", {"x": [[2, 1], [0, 5]]}, [0]),
        ("var", {"x": [3000, 3001, 3002]}, [1]),
        ("var", {"x": [5]}, [nan]),
        ("var", {"x": [1, 2], "correction": 5}, [inf]),
        ("std", {"x": [1, 5], "correction": 0}, [2]),
        (
            "logsumexp",
            {"x": [[-inf, -inf], [inf, 1e30], [1000, 1000]], "dim": 1},
            [[-inf, inf, 1000 + log(2)]],
        ),
        ("logsumexp", {"x": np.zeros(0)}, [-inf]),
        ("vector_norm", {"x": [3, -4]}, [5]),
        ("vector_norm", {"x": [3, -4, 0], "ord": 0}, [2]),
        ("vector_norm", {"x": [3, -4], "ord": -inf}, [3]),
        ("vector_norm", {"x": [[3, -6], [0, 1]], "ord": -1, "dim": 1}, [[2, 0]]),
        ("quantile", {"x": [4, 0, 8], "q": (0.25, 1.0)}, [[2, 8]]),
        ("quantile", {"x": [4, 0, 8], "q": 0.1, "interpolation": "higher"}, [4]),
        ("quantile", {"x": [1, nan], "q": 0.0}, [nan]),
        ("cumprod", {"x": [2, 3, 0, inf], "dim": 0}, [[2, 6, 0, nan]]),
        ("cummax", {"x": [1, 3, 2, nan, 9], "dim": 0}, [[1, 3, 3, nan, nan], [0, 1, 1, 3, 3]]),
        ("cummin", {"x": [2, 3, 1], "dim": 0}, [[2, 2, 1], [0, 0, 2]]),
        ("logcumsumexp", {"x": [-inf, -inf, 0, 0, inf, inf], "dim": 0}, [[-inf, -inf, 0, log(2), inf, inf]]),
        ("diff", {"x": [1, 4, 9], "n": 2, "prepend": [0], "append": [16]}, [[2, 2, 2]]),
        ("diff", {"x": [True, False, False]}, [[True, False]]),
    ],
)
def test_right_values(call, op, args, expected):
    for result, value in zip(Expectation(call(op, **args), {}).outputs, expected, strict=True):
        assert result.shape == np.shape(value)
        np.testing.assert_allclose(result.value, value, rtol=1e-12)
        assert np.all(result.radius < 1e-2)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("nansum", {"x": [1, nan]}, [1, 0]),
        ("cumprod", {"x": [2, 0, 5, 0], "dim": 0}, [1, 12, 0, 0]),
        ("vector_norm", {"x": [3, -4]}, [0.6, -0.8]),
        ("logcumsumexp", {"x": [0, 0], "dim": 0}, [1.5, 0.5]),
        ("quantile", {"x": [4, 0, 8], "q": 0.25}, [0.5, 0.5, 0]),
    ],
)
def test_right_gradients(call, op, args, expected):
    gradient = Expectation(call(op, upstream=(1,), **args), {}).gradients["x"]
    assert gradient.value == pytest.approx(expected)
    assert np.all(gradient.radius < 1e-4)


@pytest.mark.parametrize(
    ("op", "args", "least", "most"),
    [
        # Any subgradient at the kink.
        ("vector_norm", {"x": [0, 0]}, 1, 1.01),
        # Backward may stay in the dtype of x.
        ("cumprod", {"x": [3, 1], "dim": 0, "dtype": "float64", "of": "float16"}, 2**-9, 0.1),
        ("vector_norm", {"x": [3, 1], "ord": 4, "dtype": "float64", "of": "float16"}, 2**-9, 0.1),
        # The whole gradient may pass through the largest logit, and cancel there.
        ("logsumexp", {"x": [0.5, *[0] * 999]}, 500 * 2**-23, 1e-3),
    ],
)
def test_the_gradient_allows_for_other_formulas(call, op, args, least, most):
    assert least <= Expectation(call(op, upstream=(1,), **args), {}).gradients["x"].error[0] <= most


@pytest.mark.parametrize(("x", "is_excused"), [([1, 1], True), ([1], False), ([1, 2], False)])
def test_std_may_have_a_nan_gradient_only_where_it_has_no_derivative(call, x, is_excused):
    claim = Outcome(gradients={"x": Tensor("float32", np.full(len(x), nan, "float32"))})
    gradient = Expectation(call("std", x=x, correction=0, upstream=(1,)), {}, claim).gradients["x"]
    assert np.isnan(gradient.value).all() == is_excused


def test_the_gradient_of_var_is_undecided_where_the_sum_overflows(call):
    case = call("var", x=[30000, 40000], of="float16", upstream=(1,))
    assert np.isinf(Expectation(case, {}).gradients["x"].error).all()


def test_the_gradient_of_a_small_norm_is_not_damped(call):
    gradient = Expectation(call("vector_norm", x=[1e-12], upstream=(1,)), {}).gradients["x"]
    assert gradient.value == pytest.approx([1]) and gradient.error < 1e-4
