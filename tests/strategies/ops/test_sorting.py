"""Sorting and searching."""

import numpy as np
import pytest

from fuzzops.adapters.paddle import ADAPTER as PADDLE
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

inf, nan = np.inf, np.nan
BOTH = {"return_inverse": True, "return_counts": True}


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        (
            "sort",
            {"x": [1, nan, 1, inf], "descending": True, "stable": True},
            [[nan, inf, 1, 1], [1, 3, 0, 2]],
        ),
        ("argsort", {"x": [[2, 0], [1, 5]], "dim": 0}, [[[1, 0], [0, 1]]]),
        ("topk", {"x": [3, 1, 2], "k": 2, "largest": False}, [[1, 2], [1, 2]]),
        ("topk", {"x": [3, 1], "k": 0}, [[], []]),
        ("kthvalue", {"x": [nan, 5, 4], "k": 2}, [5, 1]),
        ("median", {"x": [4, 1, 3, 2]}, [2]),
        ("median", {"x": [4, nan, 3], "dim": 0}, [nan, 1]),
        ("mode", {"x": [1, 7, 2, 7]}, [7, 3]),
        ("searchsorted", {"x": [1, 2, 2], "values": [-inf, 2, nan]}, [[0, 1, 3]]),
        ("searchsorted", {"x": [[1, 2], [3, 4]], "values": [[2], [2]], "right": True}, [[[2], [0]]]),
        ("unique", {"x": [[3, 1], [3, 3]], **BOTH}, [[1, 3], [[1, 0], [1, 1]], [1, 3]]),
        ("unique", {"x": [[2, 0], [1, 5], [2, 0]], "dim": 0, **BOTH}, [[[1, 5], [2, 0]], [1, 0, 1], [1, 2]]),
        (
            "unique_consecutive",
            {"x": [2, 2, nan, nan, 2], **BOTH},
            [[2, nan, nan, 2], [0, 0, 1, 2, 3], [2, 1, 1, 1]],
        ),
        ("isin", {"x": [0, nan, 2], "test_elements": [nan, -0.0]}, [[True, False, False]]),
        ("bincount", {"x": [2, 0, 2], "weights": [1, 2, 4], "minlength": 4}, [[2, 0, 5, 0]]),
    ],
)
def test_right_values(call, op, args, expected):
    for result, value in zip(Expectation(call(op, **args), {}).outputs, expected, strict=True):
        assert result.shape == np.shape(value)
        np.testing.assert_array_equal(result.value, value)
        assert np.all(result.radius == 0)


@pytest.mark.parametrize(
    ("op", "args", "indices", "is_right"),
    [
        ("sort", {"x": [1, 1]}, [1, 0], True),
        ("sort", {"x": [1, 1]}, [1, 1], False),
        ("sort", {"x": [1, 1], "stable": True}, [1, 0], False),
        ("topk", {"x": [3, 1, 2], "k": 2, "sorted": False}, [2, 0], True),
        ("topk", {"x": [3, 1, 2], "k": 2}, [2, 0], False),
        ("mode", {"x": [1, 1, 2, 2, 3]}, 2, True),
        ("mode", {"x": [1, 1, 2, 2, 3]}, 4, False),
        ("cummax", {"x": [1, 1], "dim": 0}, [0, 0], True),
        ("cummax", {"x": [1, 1], "dim": 0}, [1, 1], False),
    ],
)
def test_any_right_choice_among_ties_is_taken(call, op, args, indices, is_right):
    values = np.array(args["x"], "float32")[indices]
    claim = Outcome((Tensor("float32", np.asarray(values)), Tensor("int64", np.array(indices))))
    assert (Expectation(call(op, **args), {}, claim).outputs[1].value.tolist() == indices) is is_right


@pytest.mark.parametrize(("op", "k"), [("topk", -1), ("topk", 6), ("kthvalue", 0)])
def test_a_count_outside_the_axis_must_be_rejected(call, op, k):
    assert Expectation(call(op, x=np.ones((2, 5)), k=k, probe="invalid count"), {}).broken


@pytest.mark.parametrize(("indices", "is_right"), [([1, 2, 0], True), ([2, 1, 0], True), ([0, 1, 2], False)])
def test_the_numbers_must_be_in_order_wherever_nan_goes(call, indices, is_right):
    claim = Outcome((Tensor("int64", np.array(indices)),))
    (order,) = Expectation(call("argsort", x=[2, nan, 1]), {"nan_anywhere": True}, claim).outputs
    assert (order.value.tolist() == indices) is is_right


@pytest.mark.parametrize(("indices", "is_right"), [([2, 0], True), ([1, 0], True), ([1, 2], False)])
def test_an_unsorted_topk_may_take_nan_or_not_but_skips_no_number(call, indices, is_right):
    x = np.float32([3, nan, 2, 1])
    claim = Outcome((Tensor("float32", x[indices]), Tensor("int64", np.array(indices))))
    _, order = Expectation(call("topk", x=x, k=2, sorted=False), {"nan_anywhere": True}, claim).outputs
    assert (order.value.tolist() == indices) is is_right


def test_a_stable_sort_has_one_order_in_the_rows_without_nan(call):
    claim = Outcome((Tensor("int64", np.array([[0, 1], [1, 0]])),))
    case = call("argsort", x=[[nan, 1], [1, 1]], stable=True)
    assert Expectation(case, {"nan_anywhere": True}, claim).outputs[0].value.tolist() == [[0, 1], [0, 1]]
    assert Expectation(case, {}, claim).outputs[0].value.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(("any_tie", "answer", "taken"), [(True, 2, 2), (True, 1, 0), (False, 2, 0)])
def test_any_tie_takes_another_extreme_and_nothing_else(call, any_tie, answer, taken):
    claim = Outcome((Tensor("int64", np.array(answer)),))
    assert Expectation(call("argmax", x=[3, 1, 3]), {"any_tie": any_tie}, claim).outputs[0].value == taken


def test_unique_may_put_nan_anywhere(call):
    claim = (Tensor("float32", np.float32([nan, 1, 2])), *[Tensor("int64", np.zeros(n, int)) for n in (4, 3)])
    values, inverse, counts = Expectation(
        call("unique", x=[2, nan, 1, 2], **BOTH), {}, Outcome(claim)
    ).outputs
    np.testing.assert_array_equal(values.value, [nan, 1, 2])
    assert (inverse.value.tolist(), counts.value.tolist()) == ([2, 0, 1, 2], [1, 1, 2])


@pytest.mark.parametrize(("swaps_axis", "inverse"), [(False, [0, 1]), (True, [1, 0])])
def test_slices_are_compared_in_the_order_of_the_convention(call, swaps_axis, inverse):
    case = call("unique", x=[[[0, 0], [0, 1]], [[1, 0], [0, 0]]], dim=2, return_inverse=True)
    assert Expectation(case, {"swaps_axis": swaps_axis}).outputs[1].value.tolist() == inverse


@pytest.mark.parametrize(("rank", "is_refused"), [(6, True), (5, False)])
def test_paddle_may_refuse_isin_only_past_its_highest_rank(call, rank, is_refused):
    case = call("isin", x=np.ones((1,) * 4), test_elements=np.ones((1,) * rank))
    assert Expectation(case, {}).outputs[0].value.all()
    assert bool(PADDLE.refusal(case, "Now only supports access to dimension 0 to 9")) is is_refused


@pytest.mark.parametrize(("value", "index", "expected"), [(1, 1, [1, 0]), (2, 0, [2, 1]), (2, 1, [2, 1])])
def test_a_right_mode_with_another_s_index_has_the_wrong_index(call, value, index, expected):
    outcome = Outcome((Tensor("float32", np.array(value, "float32")), Tensor("int64", np.array(index))))
    disputed = Expectation(call("mode", x=[1, 2]), {}).disputed_by(outcome)
    assert [ball.value.item() for ball in disputed.outputs] == expected
