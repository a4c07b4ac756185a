"""Values for tensors that must agree with the rest of their call: lengths, counts, boxes and the like."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape

Args = Mapping[str, Any]
Maker = Callable[[Shape, Args, Generator], Array]

_IMAGE_SIDES = (320, 640)
_LONGEST_SEQUENCE = 16


def _below(limit: Callable[[Args], int]) -> Maker:
    return lambda shape, args, rng: np.asarray(rng.random(shape) * limit(args), np.int64)


def _uniform(low: float, high: float) -> Maker:
    return lambda shape, _, rng: np.asarray(rng.uniform(low, high, shape))


def _boxes(shape: Shape, args: Args, rng: Generator) -> Array:
    """In the unit square, and no side much shorter than the others."""
    corners = rng.uniform(0, 0.4, (*shape[:-1], 4)) + np.array([0, 0, 0.6, 0.6])
    return np.asarray(corners.reshape(shape))


def _regions(shape: Shape, args: Args, rng: Generator) -> Array:
    return np.asarray(_boxes(shape, args, rng) * (args["x"].shape[:1:-1] * 2) / args["spatial_scale"])


def _shared_out(shape: Shape, args: Args, _: Generator) -> Array:
    return np.bincount(np.arange(args["boxes"].shape[0]) % shape[0], minlength=shape[0]).reshape(shape)


_MAKERS: dict[str, Maker] = {
    "boxes of roi_align roi_pool psroi_pool": _regions,
    "boxes_num of roi_align roi_pool psroi_pool": _shared_out,
    "x of box_coder, target of box_coder": _boxes,
    "img_size of yolo_box": _uniform(*_IMAGE_SIDES),
    "x of sequence_mask": _uniform(1, _LONGEST_SEQUENCE),
    "x of shard_index": _below(lambda args: args["index_num"]),
    "index of multiplex": _below(lambda args: len(args["inputs"])),
    "target of accuracy dice_loss, parents of gather_tree": _below(lambda args: args["x"].shape[-1]),
    "target of sigmoid_focal_loss": _below(lambda _: 2),
    "x of bernoulli multinomial log_loss dice_loss, target of log_loss": _uniform(0.05, 0.95),
    "x of poisson, std of normal, normalizer of sigmoid_focal_loss, variance of box_coder": _uniform(0.25, 4),
    "exp_avg_sq of adam adamw, max_exp_avg_sq of adam adamw, exp_inf of adamax": _uniform(0.25, 4),
    "state_sum of adagrad, square_avg of rmsprop adadelta, acc_delta of adadelta": _uniform(0.25, 4),
    "grad_avg of rmsprop": _uniform(-0.25, 0.25),
}
MAKER_OF = {
    (op, part.split()[0]): maker
    for parts, maker in _MAKERS.items()
    for part in parts.split(", ")
    for op in part.split()[2:]
}
"""By op and parameter."""
