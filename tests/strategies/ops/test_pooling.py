import numpy as np
import pytest

from fuzzops.adapters import oneflow, torch
from fuzzops.checks import plain
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

inf, nan = np.inf, np.nan
ROW = [[1, 5, 3, 7, 2]]


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("avg_pool1d", {"x": ROW, "kernel_size": (2,), "ceil_mode": True}, [[3, 5, 2]]),
        ("avg_pool1d", {"x": ROW, "kernel_size": (2,), "padding": (1,), "ceil_mode": True}, [[0.5, 4, 4.5]]),
        (
            "avg_pool1d",
            {"x": ROW, "kernel_size": (2,), "padding": (1,), "count_include_pad": False},
            [[1, 4, 4.5]],
        ),
        ("avg_pool2d", {"x": [ROW], "kernel_size": (1, 4), "divisor_override": 2}, [[[8]]]),
        ("max_pool1d", {"x": ROW, "kernel_size": (2,), "stride": (1,), "dilation": (2,)}, [[3, 7, 3]]),
        ("max_pool1d", {"x": [[-inf, nan, 1]], "kernel_size": (2,), "padding": (1,)}, [[-inf, nan]]),
        ("adaptive_avg_pool1d", {"x": ROW, "output_size": (3,)}, [[3, 5, 4.5]]),
        ("adaptive_max_pool2d", {"x": [ROW], "output_size": (None, 2)}, [[[5, 7]]]),
        ("max_unpool1d", {"x": [[5, 7]], "indices": [[1, 2]], "kernel_size": (2,)}, [[0, 5, 7, 0]]),
        (
            "max_unpool2d",
            {"x": [[[5]], [[7]]], "indices": [[[2]], [[0]]], "kernel_size": (1, 2), "output_size": (1, 3)},
            [[[0, 0, 5]], [[7, 0, 0]]],
        ),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.shape == np.shape(expected)
    np.testing.assert_array_equal(result.value, expected)


def test_indices_count_within_a_plane(call):
    case = call("max_pool2d", x=[[[1, 2], [4, 3]], [[5, 8], [6, 7]]], kernel_size=(2, 2), return_indices=True)
    assert Expectation(case, {}).outputs[1].value.tolist() == [[[2]], [[1]]]


def is_right(case, outputs, gradient):
    tensors = [
        Tensor(dtype, np.array([answer], dtype))
        for answer, dtype in zip(outputs, ("float32", "int64"), strict=False)
    ]
    outcome = Outcome(
        outputs=tuple(tensors), gradients={"x": Tensor("float32", np.array([gradient], "float32"))}
    )
    expected = Expectation(case, {}, outcome)
    return not any(isinstance(comparison, Mismatch) for comparison in plain.comparisons(expected, outcome))


@pytest.mark.parametrize(
    ("gradient", "right"),
    [
        ([1, 1, 0, 1], True),
        ([0, 2, 0, 1], True),
        ([0.5, 1.5, 0, 1], True),
        ([1, 2, 0, 1], False),
        ([1, 1, 1, 0], False),
    ],
)
def test_the_gradient_goes_to_any_tied_maximum_once(call, gradient, right):
    case = call("max_pool1d", x=[[5, 5, 0, 1]], kernel_size=(2,), stride=(1,), upstream=(1,))
    assert is_right(case, [[5, 5, 1]], gradient) == right


@pytest.mark.parametrize(
    ("index", "gradient", "right"), [(1, [0, 1, 0], True), (1, [1, 0, 0], False), (2, [0, 0, 1], False)]
)
def test_the_gradient_follows_the_index(call, index, gradient, right):
    case = call("max_pool1d", x=[[5, 5, 0]], kernel_size=(3,), return_indices=True, upstream=(1,))
    assert is_right(case, [[5], [index]], gradient) == right


@pytest.mark.parametrize("size", [(1, None), (None, 1)])
def test_torch_may_not_pool_whole_planes_at_any_rank(call, size):
    case = call("adaptive_avg_pool2d", x=np.ones((1, 1, 1, 2, 1)), output_size=size, probe="invalid rank")
    assert not torch.ADAPTER.waives(case, "cpu")


@pytest.mark.parametrize(("kernel", "breach", "waived"), [(9, "shape", True), (0, "count", False)])
def test_a_window_that_does_not_fit_may_give_nothing(call, kernel, breach, waived):
    case = call("max_pool1d", x=[ROW], kernel_size=(kernel,), stride=(1,), probe=f"invalid {breach}")
    assert Expectation(case, {}).broken
    assert oneflow.ADAPTER.waives(case, "cpu") == waived
