import numpy as np
import pytest

from fuzzops.adapters import oneflow, paddle
from fuzzops.core.op import Invalid
from fuzzops.reference.expectation import Expectation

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
        ("conv1d", {"x": ROW, "weight": [[[1]]], "bias": [1, 2]}, None),
        ("conv1d", {"x": ROW, "weight": [[[1]], [[1]]], "bias": [1, 2, 3]}, "shape"),
        ("conv1d", {"x": ROW, "weight": [[[1]], [[1]]], "bias": [[1, 2], [3, 4]]}, None),
        ("fold", {"x": [[[1], [3]]], "output_size": (1, 3), "kernel_size": (1, 2)}, "shape"),
    ],
)
def test_breaches(call, op, args, breach):
    with pytest.raises(Invalid) as caught:
        Expectation(call(op, **args), {})
    assert caught.value.breach == breach


@pytest.mark.parametrize("adapter", [paddle.ADAPTER, oneflow.ADAPTER], ids=lambda adapter: adapter.name)
def test_only_a_transposed_convolution_may_accept_a_dilation_of_zero(call, adapter):
    args = {"x": ROW, "weight": [[[1]]], "dilation": (0,), "probe": "invalid count"}
    assert adapter.waives(call("conv_transpose1d", **args), "cpu")
    assert not adapter.waives(call("conv1d", **args), "cpu")


def test_a_large_weight_blurs_the_result_even_where_it_meets_padding(call):
    case = call("conv1d", x=[[[1e-9, 1e-9, 1]]], weight=[[[1e9, 1]]], padding=(1,))
    assert 1e2 < Expectation(case, {}).outputs[0].error[0, 0, 0] < 1e4


def test_only_kernels_that_suit_winograd_get_its_allowance(call):
    square, flat = (
        Expectation(call("conv2d", x=np.full(shape, 0.3), weight=np.full(shape, 0.7)), {}).outputs[0]
        for shape in ((1, 1, 3, 3), (1, 1, 1, 9))
    )
    assert flat.error.item() < 20 * 2**-23 * flat.value.item() < square.error.item() / 4
