import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation, is_valid

inf, nan = np.inf, np.nan


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("log_softmax", {"x": [[2, -inf, -100]], "dim": 1}, [[0, -inf, -102]]),
        ("amax", {"x": [[1, nan, 7]], "dim": 1}, [nan]),
        ("roll", {"x": np.zeros((0, 2)), "shifts": (1,), "dims": (0,)}, np.zeros((0, 2))),
        ("roll", {"x": [1, 2, 3], "shifts": (1, 1), "dims": (0, -1)}, [2, 3, 1]),
        ("remainder", {"x": [1e37, -7, 7], "other": [2**-10, 3, -3]}, [0, 2, -2]),
        ("div", {"x": [-7, 7], "other": 2, "rounding_mode": "trunc", "of": "int32"}, [-3, 3]),
        ("div", {"x": [-7, 7], "other": 2, "rounding_mode": "floor", "of": "int32"}, [-4, 3]),
        ("add", {"x": [2**53], "other": [1], "of": "int64"}, [2**53 + 1]),
        ("prod", {"x": np.zeros(0)}, 1),
        ("argmax", {"x": [1, nan, 7, nan]}, 1),
        ("tril", {"x": [[1, 1], [1, 1]], "diagonal": -(2**62)}, [[0, 0], [0, 0]]),
        ("fused_scale_tril", {"x": [[1, 2], [3, 4]], "fill_value": 9, "scale": 2}, [[2, 9], [6, 8]]),
        ("pad", {"x": [[1, 2, 3]], "pad": (2, 1), "mode": "reflect"}, [[3, 2, 1, 2, 3, 2]]),
        ("pad", {"x": [[1, 2, 3]], "pad": (1, 2), "mode": "circular"}, [[3, 1, 2, 3, 1, 2]]),
        ("pad", {"x": [1, 2, 3], "pad": (-1, 1), "value": 9}, [2, 3, 9]),
        ("gather_nd", {"x": [1, 2], "index": np.zeros((2, 0))}, [[1, 2], [1, 2]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.shape == np.shape(expected)
    np.testing.assert_array_equal(result.value, expected)
    assert result.error is None or np.isfinite(result.error).all()


def test_right_gradients(call):
    prod = Expectation(call("prod", x=[2, 0, 5], upstream=(1,)), {}).gradients["x"]
    assert prod.value.tolist() == [0, 10, 0]
    assert np.isfinite(prod.error).all()
    overhanging = call(
        "avg_pool2d",
        x=np.ones((1, 1, 4, 4)),
        kernel_size=(3, 3),
        stride=(2, 2),
        ceil_mode=True,
        upstream=(1,),
    )
    last_row = Expectation(overhanging, {}).gradients["x"].value[0, 0, -1]
    assert last_row == pytest.approx([1 / 6, 1 / 6, 1 / 6 + 1 / 4, 1 / 4])


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("div", {"x": [-(2**31)], "other": [-1], "rounding_mode": "trunc", "of": "int32"}),
        ("pad", {"x": [1], "pad": (1, 1), "value": 300, "of": "uint8"}),
        ("masked_fill", {"x": [1], "mask": [True], "value": 1e5, "of": "float16"}),
    ],
)
def test_undefined_calls_have_no_result(call, op, args):
    assert Expectation(call(op, **args), {}).outputs is None


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("sum", {"x": [1], "dim": 1}),
        ("add", {"x": [1, 2], "other": [1, 2, 3]}),
        ("index_select", {"x": [1], "dim": 0, "index": [1]}),
        ("remainder", {"x": [1], "other": [0], "of": "int32"}),
        ("pad", {"x": [1], "pad": (2**40, 0)}),
        ("amax", {"x": np.zeros(0)}),
    ],
)
def test_invalid_calls(call, op, args):
    assert not is_valid(call(op, **args))
