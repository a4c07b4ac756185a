"""Right values of new tensors and casts."""

import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation, is_valid


@pytest.mark.parametrize(
    ("op", "args", "dtype", "expected"),
    [
        ("cast", {"x": [2.5 + 1j], "dtype": "int8", "of": "complex64"}, "int8", [2]),
        ("cast", {"x": [1j, 0], "dtype": "bool", "of": "complex64"}, "bool", [True, False]),
        ("ones", {"shape": (), "dtype": "bool"}, "bool", True),
        ("zeros_like", {"x": [np.nan], "dtype": "int8"}, "int8", [0]),
        ("full", {"shape": (1,), "fill_value": 2**63 - 2}, "int64", [2**63 - 2]),
        ("full_like", {"x": [[0, 0]], "fill_value": 0.5, "of": "float16"}, "float16", [[0.5, 0.5]]),
        ("eye", {"n": 2, "m": 3, "dtype": "uint8"}, "uint8", [[1, 0, 0], [0, 1, 0]]),
        ("one_hot", {"x": [2, 0]}, "int64", [[0, 0, 1], [1, 0, 0]]),
        ("one_hot", {"x": [0], "num_classes": 2, "on_value": 5, "off_value": -1}, "int64", [[5, -1]]),
        ("arange", {"start": 2**53, "end": 2**53 + 2}, "int64", [2**53, 2**53 + 1]),
        ("arange", {"start": 1, "end": 0, "step": -0.5}, "float32", [1, 0.5]),
        ("linspace", {"start": -3, "end": 3, "steps": 5, "dtype": "int32"}, "int32", [-3, -1, 0, 1, 3]),
        ("linspace", {"start": 2, "end": 9, "steps": 1, "dtype": "float32"}, "float32", [2]),
        (
            "logspace",
            {"start": 0, "end": 4, "steps": 3, "dtype": "float64", "base": 2},
            "float64",
            [1, 4, 16],
        ),
    ],
)
def test_right_values(call, op, args, dtype, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert (result.dtype, result.value.tolist()) == (dtype, expected)
    assert np.all(result.radius < 1e-4)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("arange", {"start": 1, "end": 1.3, "step": 0.1}),
        ("full", {"shape": (1,), "fill_value": 256, "dtype": "uint8"}),
    ],
)
def test_undefined_calls_have_no_result(call, op, args):
    assert Expectation(call(op, **args), {}).outputs is None


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("zeros", {"shape": (-1,), "dtype": "bool"}, "count"),
        ("arange", {"start": 0, "end": 1, "step": 0}, "count"),
        ("one_hot", {"x": [2], "num_classes": 2}, "index"),
    ],
)
def test_meaningless_calls(call, op, args, breach):
    assert is_valid(call(op, probe=f"invalid {breach}", **args))
