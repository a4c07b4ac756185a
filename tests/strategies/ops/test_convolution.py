import numpy as np
import pytest

from fuzzops.op import Invalid
from fuzzops.oracles.expectation import Expectation

ROW, SQUARE = [[[1, 2, 3, 4]]], np.arange(9).reshape(1, 1, 3, 3)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("conv1d", {"x": ROW, "weight": [[[1, 10]]], "bias": [100]}, [[[121, 132, 143]]]),
        ("conv1d", {"x": ROW, "weight": [[[1, 10]]], "padding": "same"}, [[[21, 32, 43, 4]]]),
        ("conv1d", {"x": ROW[0], "weight": [[[1, 10]]], "dilation": (3,)}, [[41]]),
        ("conv1d", {"x": [[[1], [2]]], "weight": [[[3]], [[4]]], "groups": 2}, [[[3], [8]]]),
        ("conv2d", {"x": SQUARE, "weight": [[[[1, 10]]]], "stride": (2, 2)}, [[[[10], [76]]]]),
        ("conv3d", {"x": SQUARE[..., None], "weight": np.ones((1, 1, 3, 3, 1))}, [[[[[36]]]]]),
        ("conv_transpose1d", {"x": [[[1, 2]]], "weight": [[[1, 10]]]}, [[[1, 12, 20]]]),
        (
            "conv_transpose1d",
            {"x": [[[1, 2]]], "weight": [[[1, 10]]], "stride": (3,), "padding": (1,), "output_padding": (2,)},
            [[[10, 0, 2, 20, 0]]],
        ),
        (
            "conv_transpose2d",
            {"x": [[[[1]], [[2]]]], "weight": np.arange(4).reshape(2, 2, 1, 1)},
            [[[[4]], [[7]]]],
        ),
        (
            "im2col",
            {"x": SQUARE, "kernel_size": (2, 2), "stride": (1, 2)},
            [[[0, 3], [1, 4], [3, 6], [4, 7]]],
        ),
        ("fold", {"x": [[[1, 2], [3, 4]]], "output_size": (1, 3), "kernel_size": (1, 2)}, [[[[1, 5, 4]]]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.value.tolist() == expected
    assert np.all(result.radius < 1e-3)


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("conv1d", {"x": ROW, "weight": [[1, 2]]}, "rank"),
        ("conv1d", {"x": ROW, "weight": [[[1], [2]]]}, "shape"),
        ("conv1d", {"x": ROW, "weight": [[[1]]], "stride": (0,)}, "count"),
        ("conv1d", {"x": ROW, "weight": [[[1]]], "padding": (-1,)}, None),
        ("fold", {"x": [[[1], [3]]], "output_size": (1, 3), "kernel_size": (1, 2)}, "shape"),
    ],
)
def test_breaches(call, op, args, breach):
    with pytest.raises(Invalid) as caught:
        Expectation(call(op, **args), {})
    assert caught.value.breach == breach
