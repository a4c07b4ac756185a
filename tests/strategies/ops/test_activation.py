import math

import numpy as np
import pytest
import torch

from fuzzops.checks.compare import compare
from fuzzops.reference.expectation import Expectation, is_valid

inf, nan = np.inf, np.nan
LN2, LN3 = math.log(2), math.log(3)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("relu", {"x": [-inf, 2, nan]}, [0, 2, nan]),
        ("relu6", {"x": [-1, 2, inf, nan]}, [0, 2, 6, nan]),
        ("hardtanh", {"x": [-9, 1, 9], "min_val": -2, "max_val": 3}, [-2, 1, 3]),
        ("threshold", {"x": [-inf, 1, 2], "threshold": 1, "value": 7}, [7, 7, 2]),
        ("leaky_relu", {"x": [-2, 2], "negative_slope": 3}, [-6, 2]),
        ("prelu", {"x": [[[-1, 1], [-1, 1]]], "weight": [2, 3]}, [[[-2, 1], [-3, 1]]]),
        ("elu", {"x": [-LN2, -inf, 1e300], "alpha": 2}, [-1, -2, 1e300]),
        ("celu", {"x": [-2 * LN2], "alpha": 2}, [-1]),
        ("selu", {"x": [1, -inf]}, [1.0507009873554805, -1.7580993408473766]),
        ("softshrink", {"x": [-inf, -0.5, 2]}, [-inf, 0, 1.5]),
        ("hardshrink", {"x": [-2, -0.5, 0.5, 2]}, [-2, 0, 0, 2]),
        ("hardsigmoid", {"x": [-4, 1.5, inf]}, [0, 0.75, 1]),
        ("hardswish", {"x": [-4, -1.5, 4]}, [0, -0.375, 4]),
        ("sigmoid", {"x": [LN3, -700]}, [0.75, math.exp(-700)]),
        ("logsigmoid", {"x": [0, -1e5, -inf]}, [-LN2, -1e5, -inf]),
        ("softplus", {"x": [0, 1], "beta": 2, "threshold": 1}, [LN2 / 2, 1]),
        ("silu", {"x": [LN3, inf]}, [0.75 * LN3, inf]),
        ("mish", {"x": [LN2, 1e7]}, [0.8 * LN2, 1e7]),
        ("gelu", {"x": [1, inf]}, [(1 + math.erf(0.5**0.5)) / 2, inf]),
        ("gelu", {"x": [1], "approximate": "tanh"}, [(1 + math.tanh(1.044715 * (2 / math.pi) ** 0.5)) / 2]),
        ("softsign", {"x": [-3]}, [-0.75]),
        ("tanhshrink", {"x": [LN2]}, [LN2 - 0.6]),
        ("glu", {"x": [[4, 6], [LN3, 0]], "dim": 0}, [[3, 3]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, of="float64", **args), {}).outputs
    assert result.shape == np.shape(expected)
    np.testing.assert_allclose(result.value, expected, rtol=1e-13)
    assert np.all(result.radius <= 1e-13 * np.abs(np.nan_to_num(result.value)) + 1e-300)


def wrong(call, ball, values):
    return compare(0, ball, call("relu", x=values).args["x"]).wrong.tolist()


def test_any_slope_between_the_sides_is_right_at_a_kink(call):
    upstream = float(np.float32(0.8633467))
    case = call("prelu", x=[0, 0, 0, 0], weight=[-3], upstream=(upstream,))
    slopes = [upstream * slope for slope in (-3, 0, 1, 1.001)]
    assert wrong(call, Expectation(case, {}).gradients["x"], slopes) == [False, False, False, True]


def test_an_edge_that_is_rounded_may_fall_on_either_side(call):
    (result,) = Expectation(call("hardshrink", x=[0.1, 0.1, 0.1001], lambd=0.1), {}).outputs
    assert wrong(call, result, [0, 0.1, 0]) == [False, False, True]


@pytest.mark.parametrize(
    ("op", "args"), [("softplus", {"x": [88.5, 150], "threshold": 200}), ("hardswish", {"x": [3e38, 1e30]})]
)
def test_a_slope_is_judged_where_the_usual_formula_overflows(call, op, args):
    gradient = Expectation(call(op, **args, upstream=(1,)), {}).gradients["x"]
    assert gradient.value.tolist() == [1, 1] and (gradient.error < 1e-5).all()


def test_a_parameter_of_float64_may_lie_beyond_float32(call):
    (result,) = Expectation(call("threshold", x=[1e300], threshold=1e200, of="float64"), {}).outputs
    assert result.value.tolist() == [1e300]
    (result,) = Expectation(call("threshold", x=[1e300], threshold=inf, of="float64"), {}).outputs
    assert result.value.tolist() == [0]


def test_a_fitted_gelu_passes_and_the_tanh_form_does_not(call):
    x = torch.linspace(-7, 7, 100_001)
    (result,) = Expectation(call("gelu", x=x.numpy()), {}).outputs
    exact, by_tanh = (
        (abs(torch.nn.functional.gelu(x, approximate=form).numpy() - result.value) <= result.error).mean()
        for form in ("none", "tanh")
    )
    assert exact == 1 and by_tanh < 0.5


def test_only_the_tail_of_gelu_may_cancel(call):
    (result,) = Expectation(call("gelu", x=[-6, -4, -1e9]), {}).outputs
    assert wrong(call, result, [0, 0, -1]) == [False, True, True]


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("glu", {"x": [1, 2, 3]}, "shape"),
        ("glu", {"x": [1, 2], "dim": 1}, "axis"),
        ("prelu", {"x": [[1, 2, 3]], "weight": [1, 2]}, "shape"),
    ],
)
def test_meaningless_calls(call, op, args, breach):
    assert is_valid(call(op, probe=f"invalid {breach}", **args))
