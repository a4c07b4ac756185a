"""The right values of the ops that read and write by index or by mask."""

import numpy as np
import pytest

from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

GRID = [[1, 2, 3], [4, 5, 6]]
WHOLE = (None, None, None)
TWICE = {"x": [1, 9], "dim": 0, "index": [0, 0], "src": [2, 6]}


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("triu", {"x": np.ones((3, 3))}, [[1, 1, 1], [0, 1, 1], [0, 0, 1]]),
        ("masked_select", {"x": GRID, "mask": [True, False, True]}, [1, 3, 4, 6]),
        (
            "masked_scatter",
            {"x": GRID, "mask": [False, True, False], "source": [7, 8, 9]},
            [[1, 7, 3], [4, 8, 6]],
        ),
        ("gather", {"x": GRID, "dim": 1, "index": [[2, 2]]}, [[3, 3]]),
        ("take", {"x": GRID, "index": [-1, 1]}, [6, 2]),
        ("take", {"x": GRID, "index": [-1, 7], "mode": "clip"}, [1, 6]),
        ("getitem", {"x": GRID, "key": (None, "...", (None, None, -2))}, [[[3, 1], [6, 4]]]),
        ("getitem", {"x": GRID, "key": ([False, True], [0, -1])}, [4, 6]),
        ("getitem", {"x": [GRID], "key": (0, WHOLE, [2])}, [[3], [6]]),
        ("getitem", {"x": [GRID], "key": ([0], WHOLE, [2])}, [[3, 6]]),
        ("setitem", {"x": GRID, "key": (WHOLE, [2, 0]), "value": [[[8, 9]]]}, [[9, 2, 8], [9, 5, 8]]),
        ("setitem", {"x": [1, 2], "key": ([0, 0],), "value": 7}, [7, 2]),
        ("index_put", {"x": [1, 2], "indices": ([0, -2],), "values": [3], "accumulate": True}, [7, 2]),
        ("scatter", {"x": GRID, "dim": 1, "index": [[2]], "src": [[8, 9]]}, [[1, 2, 8], [4, 5, 6]]),
        ("scatter_add", TWICE, [9, 9]),
        ("scatter_reduce", {**TWICE, "reduce": "prod"}, [12, 9]),
        ("scatter_reduce", {**TWICE, "reduce": "mean"}, [3, 9]),
        ("scatter_reduce", {**TWICE, "reduce": "mean", "include_self": False}, [4, 9]),
        ("scatter_reduce", {**TWICE, "reduce": "amin", "include_self": False}, [2, 9]),
        ("scatter_reduce", {**TWICE, "reduce": "amax", "src": [np.nan, 6]}, [np.nan, 9]),
        ("index_add", {"x": [1, 2], "dim": 0, "index": [1, 1], "source": [3, 4], "alpha": 2}, [1, 16]),
        ("index_fill", {"x": GRID, "dim": 1, "index": [-1, 2], "value": 0}, [[1, 2, 0], [4, 5, 0]]),
        ("scatter_nd_add", {"x": GRID, "index": [[1, 0], [1, 0]], "updates": [1, 2]}, [[1, 2, 3], [7, 5, 6]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.shape == np.shape(expected)
    np.testing.assert_array_equal(result.value, expected)
    assert np.all(result.radius < 1e-4)


def test_a_value_that_fills_an_element_twice_gets_its_gradient_once(call):
    case = call("index_fill", x=[1, 2], dim=0, index=[0, 0], value=np.array(3), upstream=(5, 7))
    gradients = Expectation(case, {}).gradients
    assert (gradients["x"].value.tolist(), gradients["value"].value.tolist()) == ([0, 7], 5)


@pytest.mark.parametrize(("reduce", "decided"), [("sum", True), ("prod", False), ("amax", False)])
def test_the_gradient_of_a_nan_that_no_index_names(call, reduce, decided):
    case = call("scatter_reduce", **TWICE | {"x": [1, np.nan]}, reduce=reduce, upstream=(1,))
    assert np.isfinite(Expectation(case, {}).gradients["x"].radius).tolist() == [True, decided]


@pytest.mark.parametrize(("claimed", "nearest"), [([1, 0], [1, 0]), ([0.5, 0.5],) * 2, ([1, 1], [0.5, 0.5])])
def test_tied_maxima_share_the_gradient_in_any_way(call, claimed, nearest):
    case = call("scatter_reduce", **TWICE | {"src": [6, 6]}, reduce="amax", upstream=(1,))
    outcome = Outcome(())
    outcome.gradients = {"src": Tensor("float32", np.array(claimed, "float32"))}
    assert Expectation(case, {}, outcome).gradients["src"].value.tolist() == nearest


@pytest.mark.parametrize("count", [63, 1001])
def test_many_tied_minima_may_share_the_gradient_evenly(call, count):
    args = {"x": [2.0], "dim": 0, "index": np.zeros(count, "int64"), "src": np.ones(count)}
    case = call("scatter_reduce", "float64", **args, reduce="amin", upstream=(1,))
    outcome = Outcome(())
    outcome.gradients = {"src": Tensor("float64", np.full(count, 1 / count))}
    expected = Expectation(case, {}, outcome).gradients["src"]
    assert np.all(np.abs(expected.value - 1 / count) <= expected.radius)
    assert np.all(expected.radius < 1e-15)


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("index_select", {"x": GRID, "dim": -3, "index": [0]}, "axis"),
        ("getitem", {"x": GRID, "key": (0, 0, 0)}, "rank"),
        ("getitem", {"x": GRID, "key": ([2],)}, "index"),
        ("getitem", {"x": GRID, "key": ([2], (0, 0, None))}, None),
        ("masked_scatter", {"x": [1, 2], "mask": [True], "source": [3]}, "shape"),
        ("scatter", TWICE, None),
        ("setitem", {"x": [1], "key": (WHOLE,), "value": [1, 2]}, "shape"),
        ("setitem", {"x": [1], "key": ((0, 0, None),), "value": [1, 2]}, None),
    ],
)
def test_only_meaningless_calls_have_a_breach(call, op, args, breach):
    with pytest.raises(Invalid) as caught:
        Expectation(call(op, **args), {})
    assert caught.value.breach == breach
