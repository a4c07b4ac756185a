"""Paddle's ops that shift, scale or merge the channels of images."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Axis, Op, Undefined, require, require_size
from fuzzops.reference.ball import Ball

from .._choices import composed, pick, weighted
from .._shapes import MOST_ELEMENTS, shapes
from .._tensors import operand
from .extrema import one_of
from .operands import Arguments, alike
from .selectors import resized

_COUNTS = weighted({2: 4, 1: 1, 3: 3, 4: 1, 8: 1})


def _require_images(x: Ball) -> None:
    require(x.ndim == 4, "x must be a batch of images")


def temporal_shift(x: Ball, seg_num: int, shift_ratio: float = 0.25) -> Ball:
    """In each clip of `seg_num` frames, a share of the channels moves a frame on, and the next one back."""
    _require_images(x)
    require(seg_num > 0, "a clip must have a frame", "count")
    require(
        not x.shape[0] % seg_num and 0 < shift_ratio < 0.5, "clips must be whole, and the share below a half"
    )
    require_size((seg_num, *x.shape[1:]))
    first, second = (int(x.shape[1] * parts * shift_ratio) for parts in (1, 2))
    if (first, second) != tuple(int(np.float32(x.shape[1] * n) * np.float32(shift_ratio)) for n in (1, 2)):
        raise Undefined("the number of channels that move depends on rounding")

    def shifted(images: Array) -> Array:
        clips = images.reshape(x.shape[0] // seg_num, seg_num, *x.shape[1:])
        result = np.zeros_like(clips)
        result[:, 1:, :first] = clips[:, :-1, :first]
        result[:, :-1, first:second] = clips[:, 1:, first:second]
        result[:, :, second:] = clips[:, :, second:]
        return result.reshape(x.shape)

    return x.move(shifted)


def maxout(x: Ball, groups: int, dim: Axis = 1) -> Ball:
    """The largest of each run of `groups` channels."""
    _require_images(x)
    require(dim in (1, 3, -1), "the channels are the second axis or the last")
    require(groups > 0, "a run must have a channel", "count")
    axis = dim % x.ndim
    runs, rest = divmod(x.shape[axis], groups)
    require(not rest, "groups must divide the channels", "shape")
    split = (*x.shape[:axis], runs, groups, *x.shape[axis + 1 :])
    require_size(split)
    parts = x.reshape(split)
    parts.claimed = None if x.claimed is None else x.claimed.reshape(split)
    largest = one_of(parts, parts.value.max(axis + 1, keepdims=True), (axis + 1,))
    return largest.reshape(resized(x.shape, axis, runs))


def affine_channel(x: Ball, scale: Ball, bias: Ball) -> Ball:
    _require_images(x)
    require(alike(x, scale).shape == alike(x, bias).shape == x.shape[1:2], "each channel needs one", "shape")
    column = (x.shape[1], 1, 1)
    return x * scale.reshape(column) + bias.reshape(column)


def _multiple(draw: st.DrawFn, dtype: str, axis: int) -> tuple[Arguments, int]:
    """Images whose `axis` is a multiple of the number."""
    count = draw(_COUNTS)
    shape = draw(shapes(min_rank=4, max_rank=4, max_elements=MOST_ELEMENTS // count))
    return {"x": operand(draw, dtype, resized(shape, axis, shape[axis] * count))}, count


@composed
def _clips(draw: st.DrawFn, dtype: str) -> Arguments:
    args, frames = _multiple(draw, dtype, 0)
    return args | {"seg_num": frames, "shift_ratio": pick(draw, (0.25, 0.4, 0.125, 0.2, 0.49))}


@composed
def _runs(draw: st.DrawFn, dtype: str) -> Arguments:
    dim = pick(draw, (1, 1, 3, -1))
    args, groups = _multiple(draw, dtype, dim)
    return args | {"groups": groups, "dim": dim}


@composed
def _affines(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=4, max_rank=4))
    return {"x": operand(draw, dtype, shape)} | {
        n: operand(draw, dtype, shape[1:2]) for n in ("scale", "bias")
    }


OPS = (
    Op("temporal_shift", "shuffling", _clips, temporal_shift, FLOATS),
    Op("maxout", "activation", _runs, maxout, FLOATS),
    Op("affine_channel", "normalisation", _affines, affine_channel, FLOATS),
)
