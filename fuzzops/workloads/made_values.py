"""Values for tensors that must agree with the rest of their call: lengths, counts, boxes and the like."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape

T = TypeVar("T")
Args = Mapping[str, Any]
Maker = Callable[[Shape, Args, Generator], Array]

_IMAGE_SIDES = (320, 640)
_LONGEST_SEQUENCE, _HIGHEST_DEGREE = 16, 8
_POLYNOMIALS = (
    *(f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"),
    *("hermite_polynomial_h", "hermite_polynomial_he", "laguerre_polynomial_l", "legendre_polynomial_p"),
)


def by_parameter(table: Mapping[str, T]) -> dict[tuple[str, str], T]:
    """By op and parameter, from keys such as "x of sqrt log, other of div"."""
    return {
        (op, part.split()[0]): value
        for parts, value in table.items()
        for part in parts.split(", ")
        for op in part.split()[2:]
    }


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


def _labels(shape: Shape, args: Args, rng: Generator) -> Array:
    """Any class but the blank."""
    drawn = np.asarray(rng.random(shape) * (args["x"].shape[-1] - 1), np.int64)
    return np.asarray(drawn + (drawn >= args["blank"]))


def _label_counts(shape: Shape, args: Args, _: Generator) -> Array:
    """With room for a blank after each, so that every sequence can be aligned."""
    return np.full(shape, min(args["targets"].shape[1], args["x"].shape[0] // 2))


def _pivots(shape: Shape, args: Args, rng: Generator) -> Array:
    """Counted from 1. Each row is swapped with itself or a later one."""
    rows = np.arange(shape[-1])
    return np.asarray(1 + rows + rng.random(shape) * (args["x"].shape[-2] - rows), np.int64)


def _symmetric(shape: Shape, _: Args, rng: Generator) -> Array:
    half = rng.standard_normal(shape)
    return np.asarray(half + half.swapaxes(-1, -2))


def _in_windows(shape: Shape, args: Args, rng: Generator) -> Array:
    """For each window of a pooling, the place in its plane of one of its pixels."""
    places = np.zeros(shape, np.int64)
    for axis in (-2, -1):
        length, step, size = (
            given[axis] for given in (args["x"].shape, args["dilation"], args["kernel_size"])
        )
        stride = (args["stride"] or args["kernel_size"])[axis]
        starts = np.indices(shape, sparse=True)[axis] * stride - args["padding"][axis]
        first, last = np.maximum(-(starts // step), 0), np.minimum((length - 1 - starts) // step, size - 1)
        places = places * length + starts + step * rng.integers(first, last, shape, endpoint=True)
    return places


_POSITIVE = _uniform(0.25, 4)
_MAKERS: dict[str, Maker] = {
    "boxes of roi_align roi_pool psroi_pool": _regions,
    "boxes_num of roi_align roi_pool psroi_pool": _shared_out,
    "x of box_coder, target of box_coder": _boxes,
    "img_size of yolo_box": _uniform(*_IMAGE_SIDES),
    "x of sequence_mask": _uniform(1, _LONGEST_SEQUENCE),
    "x of shard_index": _below(lambda args: args["index_num"]),
    "index of multiplex": _below(lambda args: len(args["inputs"])),
    "target of accuracy dice_loss, parents of gather_tree": _below(lambda args: args["x"].shape[-1]),
    "src_index of send_u_recv send_ue_recv send_uv": _below(lambda args: args["x"].shape[0]),
    "dst_index of send_u_recv send_ue_recv": _below(lambda args: args["out_size"] or args["x"].shape[0]),
    "dst_index of send_uv": _below(lambda args: args["other"].shape[0]),
    "position_ids of rotary_embedding": _below(lambda args: args["cos_cache"].shape[0]),
    "index of index_copy": lambda shape, args, rng: np.resize(
        rng.permutation(args["x"].shape[args["dim"]]), shape
    ),
    "indices of max_pool2d_with_indices_backward": _in_windows,
    "indices of embedding_dense_backward": _below(lambda args: args["num_weights"]),
    "x of embedding_bag": _below(lambda args: args["weight"].shape[0]),
    "offsets of embedding_bag": lambda shape, args, _: np.linspace(
        0, args["x"].size, shape[0], args["include_last_offset"], dtype=np.int64
    ),
    "target of sigmoid_focal_loss": _below(lambda _: 2),
    "x of log_loss dice_loss, target of log_loss": _uniform(0.05, 0.95),
    "x of poisson, std of normal, normalizer of sigmoid_focal_loss, variance of box_coder": _POSITIVE,
    "exp_inf of adamax, square_avg of rmsprop adadelta, acc_delta of adadelta": _POSITIVE,
    "samples of fractional_max_pool2d fractional_max_pool3d": _uniform(0.05, 0.95),
    "x of binary_cross_entropy_backward, target of binary_cross_entropy_backward": _uniform(0.05, 0.95),
    "weight of binary_cross_entropy binary_cross_entropy_with_logits": _POSITIVE,
    "pos_weight of binary_cross_entropy_with_logits, weight of linear_cross_entropy": _POSITIVE,
    "scales of quantize_per_channel dequantize_per_channel": _POSITIVE,
    "scale of fake_quantize_per_channel_affine, weight of binary_cross_entropy_backward": _POSITIVE,
    "zero_points of quantize_per_channel dequantize_per_channel": _below(lambda _: 1),
    "zero_point of fake_quantize_per_channel_affine": lambda shape, args, _: np.full(
        shape, args["quant_min"]
    ),
    "target of linear_cross_entropy": _below(lambda args: args["linear_weight"].shape[0]),
    "x of unravel_index": _below(lambda args: math.prod(args["shape"])),
    "bins of histogram histogramdd": lambda shape, *_: np.linspace(-2, 2, shape[0]),
    "targets of ctc_loss": _labels,
    "input_lengths of ctc_loss": lambda shape, args, _: np.full(shape, args["x"].shape[0]),
    "target_lengths of ctc_loss": _label_counts,
    "target of multi_margin_loss multilabel_margin_loss": _below(lambda args: args["x"].shape[-1]),
    "target of multilabel_soft_margin_loss": _below(lambda _: 2),
    "target of cosine_embedding_loss": lambda shape, _, rng: np.asarray(rng.choice((-1, 1), shape)),
    "x of poisson_nll_loss, target of poisson_nll_loss, var of gaussian_nll_loss": _POSITIVE,
    "weight of multi_margin_loss multilabel_soft_margin_loss, aweights of cov": _POSITIVE,
    "running_var of batch_norm_relu instance_norm, x of igamma igammac, other of igamma igammac": _POSITIVE,
    "x of mvlgamma": lambda shape, args, rng: np.asarray(rng.uniform(0, 4, shape) + args["p"] / 2),
    "fweights of cov": lambda shape, _, rng: np.asarray(rng.integers(1, 4, shape)),
    "pivots of lu_unpack lu_solve": _pivots,
    "pivots of ldl_solve": lambda shape, *_: np.broadcast_to(np.arange(1, shape[-1] + 1), shape),
    "x of ldl_factor": _symmetric,
    "x of matrix_rank": lambda shape, args, rng: (_symmetric if args["hermitian"] else _uniform(-1, 1))(
        shape, args, rng
    ),
    f"n of {' '.join(_POLYNOMIALS)}": _below(lambda _: _HIGHEST_DEGREE),
    "grad_avg of rmsprop": _uniform(-0.25, 0.25),
}
MAKER_OF = by_parameter(_MAKERS)
