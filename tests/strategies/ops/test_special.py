import math

import mpmath
import numpy as np
import pytest

from fuzzops.core import catalogue
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

inf, nan = np.inf, np.nan


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("sinc", {"x": [0.5, nan, 0]}, [2 / math.pi, nan, 1]),
        ("erf", {"x": [2**-40, -inf]}, [2**-39 / math.sqrt(math.pi), -1]),
        ("erfc", {"x": [5, -inf]}, [math.erfc(5), 2]),
        ("erfinv", {"x": [math.erf(0.5), -1, 3]}, [0.5, -inf, nan]),
        ("lgamma", {"x": [5, -0.5, -3, -inf]}, [math.log(24), math.log(4 * math.pi) / 2, inf, inf]),
        ("lgamma", {"x": [2**-1070]}, [1070 * math.log(2)]),
        ("digamma", {"x": [1, 0.5]}, [-np.euler_gamma, -np.euler_gamma - math.log(4)]),
        ("i0", {"x": [0, -inf, 712]}, [1, inf, float(mpmath.besseli(0, 712))]),
        ("i1", {"x": [2**-30, -inf]}, [2**-31, -inf]),
        ("i0e", {"x": [-1e30]}, [(2e30 * math.pi) ** -0.5]),
        ("i1e", {"x": [-1e30]}, [-((2e30 * math.pi) ** -0.5)]),
        ("logit", {"x": [0.75, 0, 2]}, [math.log(3), -inf, nan]),
        ("logit", {"x": [0, 2, nan], "eps": 0.25}, [-math.log(3), math.log(3), nan]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, of="float64", **args), {}).outputs
    np.testing.assert_allclose(result.value, expected, rtol=1e-13)
    assert np.isfinite(result.radius).all()


def disputed(op, x, answer):
    with np.errstate(all="ignore"):
        ball = Ball(np.array(x, np.longdouble), "float64")
        return catalogue.ops()[op].reference(ball, answers=(np.array(answer),)).value


@pytest.mark.parametrize(
    ("op", "x", "expected"),
    [
        ("erfc", 25.3, mpmath.erfc(25.3)),
        ("lgamma", 1 + 2**-30, mpmath.loggamma(1 + 2**-30)),
        ("i1e", -2.0, -mpmath.besseli(1, 2) / mpmath.exp(2)),
    ],
)
def test_a_dispute_is_settled_to_the_last_place(op, x, expected):
    assert float(disputed(op, x, 7.0)) == pytest.approx(float(expected), rel=4e-16, abs=0)


def test_any_value_that_is_not_finite_is_right_at_a_pole():
    np.testing.assert_array_equal(disputed("digamma", [0, -1, -2], [nan, inf, 0]), [nan, inf, nan])


def test_sinc_may_be_nan_only_where_its_formula_is():
    np.testing.assert_array_equal(disputed("sinc", [inf, inf, 0], [nan, 1, nan]), [nan, 0, 1])


def test_a_bessel_function_may_not_overflow_with_its_exponential():
    right = disputed("i1", [-712, -712, 709, inf], [-inf, inf, inf, nan])
    assert right[0] == pytest.approx(-2.466677e307) and right[3] == inf
    assert np.isfinite(right[1:3]).all()


def test_erfinv_may_be_off_by_half_a_step_of_its_argument(call):
    (result,) = Expectation(call("erfinv", x=[1 - 2**-24, 1e-9]), {}).outputs
    assert abs(result.value[0] - 3.832537) < result.error[0] < 0.2
    assert result.error[1] < 3e-6 * result.value[1]
