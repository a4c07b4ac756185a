"""Histograms, integrals and differences, and reductions that skip elements."""

import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation

nan = np.nan
MASK = [True, False, True]


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("histc", {"x": [0, 1, 2, 4, 5, nan], "bins": 2, "min": 0, "max": 4}, [[2, 2]]),
        (
            "histogram",
            {"x": [0, 1, 2], "bins": [0, 1, 3], "weight": [2, 1, 1], "density": True},
            [[0.5, 0.25], [0, 1, 3]],
        ),
        ("histogramdd", {"x": [[0, 0], [2, 1], [2, 0]], "bins": (2, 1)}, [[[1], [2]], [0, 1, 2], [0, 1]]),
        ("trapezoid", {"x": [1, 5, 10], "dx": 2}, [21]),
        ("cumulative_trapezoid", {"x": [1, 5, 10], "points": [1, 3, 6]}, [[6, 28.5]]),
        ("gradient", {"x": [0, 1, 4, 9]}, [[1, 2, 4, 5]]),
        # The second order is exact for a parabola, at any coordinates.
        (
            "gradient",
            {"x": [0, 1, 9, 16], "spacing": [0, 1, 3, 4], "dim": 0, "edge_order": 2},
            [[0, 2, 6, 8]],
        ),
        ("nanmedian", {"x": [4, nan, 1, 3, nan], "dim": 0}, [3, 3]),
        ("nanquantile", {"x": [[1, nan, 3], [nan] * 3, [1, 2, 6]], "q": 0.75, "dim": 1}, [[2.5, nan, 4]]),
        ("masked_prod", {"x": [[2, nan, 3], [1, 0, 5]], "mask": MASK, "dim": (0, 1)}, [30]),
        ("masked_mean", {"x": [2, nan, 3], "mask": MASK}, [2.5]),
        ("segment_reduce", {"x": [1, 2, 3], "reduce": "prod", "lengths": (1, 0, 2)}, [[1, 1, 6]]),
        ("segment_reduce", {"x": [1, 2, 3], "reduce": "max", "lengths": (1, 2), "initial": 2}, [[2, 3]]),
    ],
)
def test_right_values(call, op, args, expected):
    for result, value in zip(Expectation(call(op, **args), {}).outputs, expected, strict=True):
        assert result.shape == np.shape(value)
        np.testing.assert_allclose(result.value, value, atol=1e-12)
        assert np.all(result.radius < 1e-4)


def test_only_a_value_within_rounding_of_an_edge_may_change_its_bin(call):
    (counts,) = Expectation(call("histc", x=[0, 0.2, 1 / 3, 0.9, 1], bins=3, min=0, max=1), {}).outputs
    assert np.floor(counts.radius).tolist() == [1, 1, 0]


def test_fractional_windows_follow_their_sample(call):
    row = np.arange(7.0).reshape(1, 1, 7)
    for sample, expected in ((0.1, [1, 2, 4, 6]), (0.5, [1, 3, 5, 6])):
        case = call("fractional_max_pool2d", x=row, kernel_size=(1, 2), output_size=(1, 4), samples=sample)
        assert Expectation(case, {}).outputs[0].value.ravel().tolist() == expected
