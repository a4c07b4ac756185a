import numpy as np
import pytest

from fuzzops.checks.compare import compare
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

inf, nan = np.inf, np.nan


def resizing(call, row, **args):
    flat = not args.get("mode", "").startswith("bi")
    return call("interpolate", x=[[row]] if flat else [[[row]]], **args)


def sampling(call, row, points, **args):
    return call("grid_sample", x=[[[row]]], grid=[[[[point, 0] for point in points]]], **args)


def passes(case, answer):
    shape = Expectation(case, {}).outputs[0].shape
    theirs = Tensor("float32", np.array(answer, "float32").reshape(shape))
    return compare(0, Expectation(case, {}, Outcome(outputs=(theirs,))).outputs[0], theirs) is True


@pytest.mark.parametrize(
    ("row", "args", "expected"),
    [
        ([1, 2, 3], {"size": (2,)}, [1, 2]),
        ([1, 2, 3], {"size": (2,), "mode": "nearest-exact"}, [1, 3]),
        ([1, 2, 3], {"size": (2,), "mode": "area"}, [1.5, 2.5]),
        ([0, 4], {"size": (4,), "mode": "linear"}, [0, 1, 3, 4]),
        ([0, 4], {"size": (1,), "mode": "linear"}, [2]),
        ([0, 4], {"size": (4,), "mode": "linear", "align_mode": 1}, [0, 2, 4, 4]),
        ([0, 3], {"size": (4,), "mode": "linear", "align_corners": True}, [0, 1, 2, 3]),
        ([0, 1, 2], {"scale_factor": 0.5, "mode": "linear"}, [0.5]),
        ([0, 1, 2], {"scale_factor": 0.5, "mode": "linear", "recompute_scale_factor": True}, [1]),
        ([0, 32, 0, 0], {"size": (1, 2), "mode": "bicubic"}, [19, -3]),
        ([0, 7, 0, 0], {"size": (1, 2), "mode": "bilinear", "antialias": True}, [3, 1]),
    ],
)
def test_interpolate(call, row, args, expected):
    (result,) = Expectation(resizing(call, row, **args), {}).outputs
    assert result.value.ravel() == pytest.approx(expected)
    assert np.all(result.radius < 1e-3)


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({}, [2, 6, 0]),
        ({"align_corners": True}, [4, 6, 4]),
        ({"padding_mode": "border"}, [4, 6, 8]),
        ({"padding_mode": "reflection"}, [4, 6, 6]),
        ({"padding_mode": "reflection", "align_corners": True, "mode": "bicubic"}, [4, 6, 6]),
    ],
)
def test_grid_sample(call, args, expected):
    (result,) = Expectation(sampling(call, [4, 8], [-1, 0, 2], **args), {}).outputs
    assert result.value.ravel() == pytest.approx(expected)


def test_affine_grid(call):
    (result,) = Expectation(
        call("affine_grid", theta=[[[2, 0, 1], [4, 9, 0]]], size=(1, 1, 1, 2)), {}
    ).outputs
    assert result.value.tolist() == [[[[0, -2], [2, 2]]]]


def test_a_coordinate_that_rounds_may_pick_either_neighbour(call):
    thirds, halves = (resizing(call, [1, 2, 3, 4], size=(count,)) for count in (6, 2))
    assert passes(thirds, [1, 1, 2, 3, 3, 4])
    assert passes(thirds, [1, 1, 2, 2, 3, 4])
    assert not passes(thirds, [1, 2, 2, 3, 3, 4])
    assert not passes(halves, [1, 2])


def test_an_axis_that_keeps_its_size_may_be_copied(call):
    case = resizing(call, [0, 10], scale_factor=1.25, mode="linear")
    assert passes(case, [0, 10])
    assert passes(case, [0, 7])
    assert not passes(case, [0, 8])


def test_nan_must_spread_only_where_it_has_weight(call):
    case = resizing(call, [1, nan, 3, 4], size=(4,), mode="linear")
    assert passes(case, [1, nan, 3, 4])
    assert passes(case, [nan, nan, 3, 4])
    assert not passes(case, [1, 0, 3, 4])
    assert not passes(case, [1, nan, 3, nan])


def test_a_point_past_the_border_may_read_the_next_pixel_with_weight_zero(call):
    case = sampling(call, [1, inf], [-9], padding_mode="border")
    assert passes(case, [1])
    assert passes(case, [nan])
