"""The right values of the ops that reshape, repeat, join, split and shuffle."""

from contextlib import closing

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core.op import Invalid
from fuzzops.execute.executor import Executor
from fuzzops.reference.expectation import Expectation

GRID = [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("rot90", {"x": GRID}, [[3, 6], [2, 5], [1, 4]]),
        ("reshape", {"x": GRID, "shape": (-1, 2)}, [[1, 2], [3, 4], [5, 6]]),
        ("flatten", {"x": np.array(7)}, [7]),
        ("unflatten", {"x": [1, 2], "dim": -1, "sizes": (-1, 1)}, [[1], [2]]),
        ("squeeze", {"x": [[[1], [2]]], "dim": (1, 2)}, [[1, 2]]),
        ("unsqueeze", {"x": [1, 2], "dim": -1}, [[1], [2]]),
        ("transpose", {"x": GRID, "dim0": -1, "dim1": 0}, [[1, 4], [2, 5], [3, 6]]),
        ("permute", {"x": [GRID], "dims": (2, 0, 1)}, [[[1, 4]], [[2, 5]], [[3, 6]]]),
        ("movedim", {"x": [[[1, 2]]], "source": 2, "destination": 0}, [[[1]], [[2]]]),
        ("expand", {"x": [[1], [2]], "size": (1, -1, 2)}, [[[1, 1], [2, 2]]]),
        ("repeat", {"x": [1, 2], "repeats": (1, 2)}, [[1, 2, 1, 2]]),
        ("repeat_interleave", {"x": [1, 2, 3], "repeats": [2, 0, 1]}, [1, 1, 3]),
        ("cat", {"tensors": (GRID, [[7], [8]]), "dim": -1}, [[1, 2, 3, 7], [4, 5, 6, 8]]),
        ("stack", {"tensors": ([1, 2], [3, 4]), "dim": 1}, [[1, 3], [2, 4]]),
        ("hstack", {"tensors": ([1], [2, 3])}, [1, 2, 3]),
        ("vstack", {"tensors": ([1, 2, 3], [[4, 5, 6]])}, GRID),
        ("dstack", {"tensors": ([1, 2], [3, 4])}, [[[1, 3], [2, 4]]]),
        ("narrow", {"x": [1, 2, 3], "dim": 0, "start": -2, "length": 2}, [2, 3]),
        ("select", {"x": GRID, "dim": 1, "index": -1}, [3, 6]),
        ("unfold", {"x": [[1], [2], [3], [4], [5]], "dim": 0, "size": 2, "step": 2}, [[[1, 2]], [[3, 4]]]),
        ("diagonal", {"x": GRID, "offset": -1, "dim1": 1, "dim2": 0}, [2, 6]),
        ("diag_embed", {"x": [7], "offset": 1, "dim1": 1, "dim2": 0}, [[0, 0], [7, 0]]),
        ("diagflat", {"x": [[1], [2]]}, [[1, 0], [0, 2]]),
        ("diagonal_scatter", {"x": GRID, "src": [8, 9], "offset": 1}, [[1, 8, 3], [4, 5, 9]]),
        ("fill_diagonal", {"x": [[0], [0], [0]], "value": 1, "wrap": True}, [[1], [0], [1]]),
        ("pixel_shuffle", {"x": [[[1]], [[2]], [[3]], [[4]]], "factor": 2}, [[[1, 2], [3, 4]]]),
        ("pixel_unshuffle", {"x": [[[1, 2], [3, 4]]], "factor": 2}, [[[1]], [[2]], [[3]], [[4]]]),
        ("pixel_unshuffle", {"x": np.zeros((1, 0, 2)), "factor": 2}, np.zeros((4, 0, 1))),
        ("channel_shuffle", {"x": [[[1], [2], [3], [4]]], "groups": 2}, [[[1], [3], [2], [4]]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert (result.shape, result.error) == (np.shape(expected), None)
    np.testing.assert_array_equal(result.value, expected)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("split", {"x": [1, 2, 3], "size": 2}, [[1, 2], [3]]),
        ("split", {"x": [1, 2, 3], "size": (1, 0, 2)}, [[1], [], [2, 3]]),
        ("chunk", {"x": [1, 2, 3, 4], "chunks": 3}, [[1, 2], [3, 4]]),
        ("tensor_split", {"x": [1, 2, 3, 4], "sections": 3}, [[1, 2], [3], [4]]),
        ("tensor_split", {"x": [1, 2, 3], "sections": (-1, 1)}, [[1, 2], [], [2, 3]]),
        ("unbind", {"x": GRID, "dim": 1}, [[1, 4], [2, 5], [3, 6]]),
        ("broadcast_tensors", {"tensors": ([1], [[2, 3]])}, [[[1, 1]], [[2, 3]]]),
        ("meshgrid", {"tensors": ([1, 2], [3]), "indexing": "xy"}, [[[1, 2]], [[3, 3]]]),
    ],
)
def test_several_results(call, op, args, expected):
    assert [output.value.tolist() for output in Expectation(call(op, **args), {}).outputs] == expected


def test_overlapping_windows_add_their_gradients(call):
    case = call("unfold", x=[0, 0, 0], dim=0, size=2, upstream=(1, 2, 3, 4))
    assert Expectation(case, {}).gradients["x"].value.tolist() == [1, 5, 4]


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("reshape", {"x": GRID, "shape": (4, -1)}, "shape"),
        ("expand", {"x": [1], "size": (-1, 1)}, "count"),
        ("permute", {"x": GRID, "dims": (0, -2)}, "axis"),
        ("cat", {"tensors": (GRID, [1])}, "rank"),
        ("narrow", {"x": [1, 2], "dim": 0, "start": -1, "length": 2}, "index"),
        ("pad", {"x": GRID, "pad": (3, 0), "mode": "reflect"}, "count"),
        ("repeat", {"x": GRID, "repeats": (2,)}, None),
        ("fill_diagonal", {"x": [GRID], "value": 0}, None),
    ],
)
def test_only_meaningless_calls_have_a_breach(call, op, args, breach):
    with pytest.raises(Invalid) as caught:
        Expectation(call(op, **args), {})
    assert caught.value.breach == breach


def test_only_a_documented_limit_is_no_failure(call, live_target):
    """Paddle documents the highest rank of tile, and nothing against a count of zero."""
    paddle = live_target("paddle")
    cases = call("repeat", x=[1], repeats=(1,) * 8), call("repeat_interleave", x=[1], repeats=0)
    with closing(Executor([paddle], CHECKS)) as executor:
        documented, undocumented = (executor.examine(case, paddle.target).verdict for case in cases)
    assert documented.status in ("passed", "unsupported")
    assert undocumented.status == "failed"
