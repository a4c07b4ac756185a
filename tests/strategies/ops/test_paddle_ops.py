"""Paddle's own ops, on values that can be worked out by hand."""

import math

import numpy as np
import pytest

from fuzzops.core.op import TooLarge
from fuzzops.core.probes import UNCOVERED
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation


def floats(values, *shape):
    array = np.array(values, "float32")
    return Tensor("float32", array.reshape(shape or array.shape))


def whole(values, dtype="int64"):
    return Tensor(dtype, np.array(values, dtype))


RAMP = floats(range(16), 1, 1, 4, 4)
ONE_BOX = {"boxes_num": whole([1], "int32"), "output_size": (2, 2)}
KNOWN = [
    ("label_smooth", {"x": floats([0, 1]), "epsilon": 0.5}, [0.25, 0.75]),
    ("sequence_mask", {"x": whole([2, 0, 1])}, [1, 1, 0, 0, 1, 0]),
    ("shard_index", {"x": whole([[6], [3]]), "index_num": 7, "nshards": 2, "shard_id": 1}, [2, -1]),
    ("accuracy", {"x": floats([[1, 2, 3], [1, 2, 3]]), "target": whole([[1], [0]]), "k": 2}, [0.5]),
    ("gather_tree", {"x": whole([[[1, 2]], [[3, 4]]]), "parents": whole([[[0, 0]], [[1, 1]]])}, [2, 2, 3, 4]),
    ("temporal_shift", {"x": floats(range(1, 9), 2, 4, 1, 1), "seg_num": 2}, [0, 6, 3, 4, 1, 0, 7, 8]),
    ("maxout", {"x": floats([1, 5, 3, 2], 1, 4, 1, 1), "groups": 2}, [5, 3]),
    ("clip_by_norm", {"x": floats([3, 4]), "max_norm": 1.0}, [0.6, 0.8]),
    (
        "sigmoid_focal_loss",
        {"x": floats([0, 0]), "target": floats([1, 0])},
        np.log(2) / 16 * np.array([1, 3]),
    ),
    ("dice_loss", {"x": floats([[0.75, 0.25]]), "target": whole([[0]]), "epsilon": 0.0}, [0.25]),
    (
        "npair_loss",
        {"x": floats([[0], [0]]), "positive": floats([[2], [2]]), "labels": whole([0, 1]), "l2_reg": 1.0},
        [math.log(2) + 1],
    ),
    ("roi_align", {"x": RAMP, "boxes": floats([[0, 0, 4, 4]]), **ONE_BOX}, [2.5, 4.5, 10.5, 12.5]),
    ("roi_pool", {"x": RAMP, "boxes": floats([[0, 0, 3, 3]]), **ONE_BOX}, [5, 7, 13, 15]),
    (
        "psroi_pool",
        {"x": floats(range(16), 1, 4, 2, 2), "boxes": floats([[0, 0, 1, 1]]), **ONE_BOX},
        [0, 5, 10, 15],
    ),
    (
        "deform_conv2d",
        {
            "x": RAMP,
            "offset": floats([1, 0.5], 1, 2, 1, 1),
            "weight": floats([2], 1, 1, 1, 1),
            "stride": (4, 4),
        },
        [9],
    ),
    (
        "prior_box",
        {"x": floats([0], 1, 1, 1, 1), "image": RAMP, "min_sizes": (2.0,)},
        [0.25, 0.25, 0.75, 0.75],
    ),
    (
        "box_coder",
        {"x": floats([[0, 0, 2, 2]]), "variance": (1, 1, 1, 1), "target": floats([[1, 0, 3, 4]])},
        [0.5, 0.5, 0, math.log(2)],
    ),
    (
        "yolo_box",
        {
            "x": floats([0] * 6, 1, 6, 1, 1),
            "img_size": whole([[64, 32]], "int32"),
            "anchors": (8, 8),
            "class_num": 1,
        },
        [12, 24, 20, 40],
    ),
]


@pytest.mark.parametrize(("op", "args", "expected"), KNOWN, ids=[row[0] for row in KNOWN])
def test_a_known_value(call, op, args, expected):
    result = Expectation(call(op, **args), {}).outputs[0]
    np.testing.assert_allclose(result.value.ravel(), expected, atol=1e-7)
    assert np.all(result.radius < 1e-3)


def test_a_mask_that_a_kernel_may_make_huge_is_not_tried_as_an_invalid_call(call):
    with pytest.raises(TooLarge):
        Expectation(call("sequence_mask", x=whole([2**30], "int32"), maxlen=-5, probe=UNCOVERED), {})
