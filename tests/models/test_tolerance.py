import numpy as np
import pytest

from fuzzops.models.interface import ModelInterface
from fuzzops.models.tolerance import ALLOWANCES, NoiseTolerance, identical

NAN, INF = np.nan, np.inf


def judged(expected, actual, moves=None, precision="float32", is_rerun=False, random_ops=()):
    """`moves` are those of the output under the nudge and under the floor. Without them, none is measured."""

    def movement(size, sample, name):
        assert moves, "nothing had to be measured"
        return moves[ALLOWANCES[precision].index(size)]

    def arrays(outputs):
        named = outputs if isinstance(outputs, dict) else {"y": outputs}
        return {name: np.array(values) for name, values in named.items()}

    tolerance = NoiseTolerance(ModelInterface((), precision, random_ops), movement)
    return tolerance.judge(0, arrays(expected), arrays(actual), is_rerun)


@pytest.mark.parametrize(
    ("expected", "actual", "given", "status", "reason"),
    [
        ([1.0, NAN, INF], [1.0, NAN, INF], {}, "passed", ""),
        ([], [], {}, "passed", ""),
        ([100.0, 0.0], [100.0, 0.003], {}, "passed", ""),
        ([100.0, 0.0], [100.0, 0.004], {"moves": (0, 0)}, "failed", "1 of 2 elements differ by more than"),
        ([1.0], [1.007], {"precision": "float16"}, "passed", ""),
        ([1.0], [1.01], {"precision": "float16", "moves": (0, 0)}, "failed", "y[0] is 1.01, not 1.0"),
        ([1.0], [1.03], {"precision": "quantised"}, "passed", ""),
        ([1.0], [1.039], {"moves": (0.01, 0.02)}, "passed", ""),
        ([1.0], [1.041], {"moves": (0.01, 0.02)}, "failed", "by more than 0.04"),
        ([1.0], [1.041], {"moves": (0.01, 0.05)}, "inconclusive", "near-tie"),
        ([1.0], [1.1], {"moves": (0.1, 0)}, "inconclusive", "rounding alone"),
        ([1.0], [1.001], {"is_rerun": True}, "failed", "y[0] is 1.001"),
        ([1.0], [1.00001], {"is_rerun": True}, "passed", ""),
        ([1.0], [2.0], {"random_ops": ("Dropout",)}, "inconclusive", "random numbers in Dropout"),
        ([1e-7], [5e-7], {"moves": (0, 0)}, "inconclusive", "too close to zero"),
        ([NAN], [NAN], {}, "inconclusive", "all NaN"),
        ([1.0, INF], [1.0, NAN], {}, "inconclusive", "NaN or Inf"),
        ([1.0, 2.0], [1.0, NAN], {"moves": (0, 0)}, "failed", "y[1] is nan"),
        ([3, 4], [3, 4], {}, "passed", ""),
        ([3, 4], [3, 5], {"moves": (0, 0)}, "failed", "y[1] is 5, not 4"),
        ([3, 4], [3, 5], {"moves": (0, 1)}, "inconclusive", "near-tie"),
        ([3, 4], [2, 5], {"moves": (0, 1)}, "failed", "2 of 2 elements differ"),
        ([1.0], [[1.0]], {"moves": (0, 0)}, "failed", "float64[1, 1], not float64[1]"),
        ([1.0], {}, {"moves": (0, 0)}, "failed", "y is missing"),
        ({}, {}, {}, "inconclusive", "no output"),
    ],
)
def test_one_output(expected, actual, given, status, reason):
    comparison = judged(expected, actual, **given)
    assert comparison.status == status
    assert reason in comparison.reason and bool(reason) == bool(comparison.reason)


def test_the_worst_output_decides_and_the_largest_difference_is_kept():
    expected = {"same": [1.0], "empty": [NAN], "wrong": [2.0], "worse": [4.0]}
    comparison = judged(expected, expected | {"wrong": [2.5], "worse": [6.0]}, moves=(0, 0))
    assert (comparison.status, comparison.reason[:8], comparison.difference) == ("failed", "wrong[0]", 0.5)


@pytest.mark.parametrize(
    ("other", "is_identical"),
    [({"y": [NAN, 0.0]}, True), ({"y": [NAN, -0.0]}, False), ({"y": [[NAN, 0.0]]}, False), ({}, False)],
)
def test_identical_means_bit_for_bit(other, is_identical):
    arrays = {name: np.array(values) for name, values in other.items()}
    assert identical({"y": np.array([NAN, 0.0])}, arrays) == is_identical
