import math

import numpy as np
import pytest

from fuzzops.checks.compare import compare
from fuzzops.reference.expectation import Expectation

inf, nan = np.inf, np.nan


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("abs", {"x": [-128, -3], "of": "int8"}, [-128, 3]),
        ("abs", {"x": [3 - 4j], "of": "complex64"}, [5]),
        ("neg", {"x": [1, 0], "of": "uint8"}, [255, 0]),
        ("square", {"x": [16, -3], "of": "int8"}, [0, 9]),
        ("sign", {"x": [-inf, -0.0, 1e-45]}, [-1, 0, 1]),
        ("signbit", {"x": [-0.0, 0.0, -inf]}, [True, False, True]),
        ("floor", {"x": [-0.5, 2**23 + 1]}, [-1, 2**23 + 1]),
        ("ceil", {"x": [-1.5, 1e-45]}, [-1, 1]),
        ("trunc", {"x": [2**63 - 1], "of": "int64"}, [2**63 - 1]),
        ("frac", {"x": [-2.25, inf]}, [-0.25, nan]),
        ("round", {"x": [0.5, 1.5, 2.5, -2.5, 0.49999997]}, [0, 2, 2, -2, 0]),
        ("round", {"x": [0.125, 0.375], "decimals": 2}, [0.12, 0.38]),
        ("round", {"x": [149, 151], "decimals": -2}, [100, 200]),
        ("nan_to_num", {"x": [nan, inf, -inf], "nan": inf, "neginf": 2, "of": "float16"}, [inf, 65504, 2]),
        ("isposinf", {"x": [inf, -inf, nan]}, [True, False, False]),
        ("logical_not", {"x": [nan, -0.0]}, [False, True]),
        ("bitwise_not", {"x": [0, -1], "of": "int32"}, [-1, 0]),
        ("rsqrt", {"x": [4, 0, -1, inf]}, [0.5, inf, nan, 0]),
        ("sqrt", {"x": [-4 + 0j], "of": "complex64"}, [2j]),
        ("expm1", {"x": [2**-60, -inf]}, [2**-60, -1]),
        ("log1p", {"x": [2**-60, -1, -2]}, [2**-60, -inf, nan]),
        ("log2", {"x": [2**-149]}, [-149]),
        ("acosh", {"x": [2.0**83, 1, 0.5]}, [84 * math.log(2), 0, nan]),
        ("atanh", {"x": [-1, 0.6]}, [-inf, math.log(2)]),
        ("cosh", {"x": [89]}, [math.exp(89) / 2]),
        ("sin", {"x": [2**24 + 1], "of": "int32"}, [math.sin(2**24)]),
        ("rad2deg", {"x": [math.pi]}, [180]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    if result.is_float:
        np.testing.assert_allclose(result.value, expected, rtol=1e-7)
        assert np.all(result.radius <= 1e-5 * np.abs(np.nan_to_num(result.value)) + 1e-30)
    else:
        assert result.value.tolist() == expected


def test_a_scaled_value_that_is_rounded_onto_a_tie_may_go_either_way(call):
    (result,) = Expectation(call("round", x=[0.15, 0.15, 0.15], decimals=1), {}).outputs
    assert compare(0, result, call("abs", x=[0.1, 0.2, 0.3]).args["x"]).wrong.tolist() == [False, False, True]


def test_a_gradient_may_go_through_a_reciprocal_that_overflows(call):
    gradient = Expectation(call("log", x=[1e-40, 1], upstream=(0,)), {}).gradients["x"]
    assert np.isinf(gradient.error).tolist() == [True, False]
