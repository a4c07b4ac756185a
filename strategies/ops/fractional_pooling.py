"""Maximum pooling over windows at uneven steps, which follow from a sample for each plane and axis."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, convert
from fuzzops.core.op import Answers, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._tensors import operand
from . import windows
from .operands import Arguments, alike
from .pooling import Maxima, maxima_at

_SAMPLES = (0.5, 0.25, 0.75, 0.125, 0.3, 0.7, 0.9, 0.0)
# Every float dtype holds its multiples below 1.
_SAMPLE_STEP = 1 / 256


def _starts(samples: Array, room: int, count: int, dtype: str) -> tuple[Array, Array]:
    """Where `count` windows start, of which the last does at `room`, and where rounding may move one."""
    step = samples.dtype.type(room) / max(count - 1, 1)
    moved = np.arange(count) + samples[..., None]
    positions = moved * step
    exact = np.logical_and.reduce(
        [convert(part, dtype) == part for part in np.broadcast_arrays(step, moved, positions)]
    )
    slack = np.where(exact, 0, bounds.FUNCTION_ULPS * bounds.jitter(positions, dtype))
    unsure = np.floor(positions - slack) != np.floor(positions + slack)
    starts = np.floor(positions).astype(np.int64)
    starts, unsure = np.minimum(starts - starts[..., :1], room), unsure | unsure[..., :1]
    starts[..., -1], unsure[..., 0], unsure[..., -1] = room, False, False
    return starts, unsure


def _fractional_max_pool(rank: int) -> Callable[..., Maxima]:
    def fractional_max_pool(
        x: Ball,
        kernel_size: Shape,
        output_size: Shape,
        samples: Ball | float,
        return_indices: bool = False,
        *,
        index_dtype: str = "int64",
        float32_steps: bool = False,
        answers: Answers = None,
    ) -> Maxima:
        """`samples` is (batch, channels, axes), or one number for all. Of two axes the width comes first."""
        require(len(output_size) == rank and min(output_size) > 0, "each spatial axis needs a positive size")
        windows.require_steps(rank, (0,) * rank, kernel_size, (1,) * rank)
        image = windows.batched(x, rank)
        planes, axes = image.shape[:2], list(zip(image.shape[2:], kernel_size, output_size, strict=True))
        require(all(n + k - 1 <= size for size, k, n in axes), "the windows do not fit the image", "shape")
        drawn = alike(x, samples).value
        require(drawn.shape == (*planes, rank) or not isinstance(samples, Ball), "each plane needs samples")
        require(((drawn >= 0) & (drawn < 1)).all(), "a sample is not in [0, 1)")
        drawn = np.broadcast_to(drawn, (*planes, rank))[..., :: -1 if rank == 2 else 1]
        dtype = "float32" if float32_steps and x.dtype == "float64" else x.dtype
        taps, unsure = [], np.zeros((), bool)
        for axis, (size, kernel, count) in enumerate(axes):
            starts, may_move = _starts(drawn[..., axis], size - kernel, count, dtype)
            spread = (*planes, *(count if other == axis else 1 for other in range(rank)))
            offsets = np.arange(kernel).reshape(kernel, *[1] * (2 * rank - 1 - axis))
            taps.append(np.expand_dims(starts.reshape(spread), tuple(range(2, 2 + rank))) + offsets)
            unsure = unsure | may_move.reshape(spread)
        places = windows.places_of(image.shape, taps)
        places = places.reshape(*planes, math.prod(kernel_size), math.prod(output_size))
        unsure = unsure.reshape((*x.shape[:-rank], *output_size))
        steady = x.gradient_undecided(unsure.any(tuple(range(-rank, 0)), keepdims=True))
        steady.claimed = x.claimed
        found = maxima_at(steady, places, output_size, index_dtype if return_indices else None, answers)
        if isinstance(found, Ball):
            return found.undecided(unsure)
        return found[0].undecided(unsure), found[1].undecided(unsure)

    return fractional_max_pool


def _fractions(values: Array) -> Array:
    return np.asarray(
        np.floor(np.nan_to_num(values, posinf=0, neginf=0) % 1 / _SAMPLE_STEP) * _SAMPLE_STEP % 1
    )


@composed
def _poolings(draw: st.DrawFn, dtype: str, rank: int) -> Arguments:
    batch, kernel = draw(windows.BATCHES), windows.draw_kernel(draw, rank)
    channels = windows.draw_channels(draw, max(batch, 1) * math.prod(kernel) * 2**rank)
    least = [size + (not draw(one_in(8))) for size in kernel]
    extents = windows.draw_extents(draw, least, max(batch, 1) * channels * math.prod(kernel))
    rooms = [size - k for size, k in zip(extents, kernel, strict=True)]
    samples = operand(draw, dtype, (batch, channels, rank), restrict=_fractions, differentiable=False)
    return {
        "x": windows.draw_image(draw, dtype, (batch, channels, *extents)),
        "kernel_size": kernel,
        "output_size": tuple(draw(between(1, max(room + draw(one_in(6)), 1))) for room in rooms),
        "samples": pick(draw, _SAMPLES) if draw(one_in(2)) else samples,
        "return_indices": draw(one_in(2)),
    }


OPS = tuple(
    Op(
        f"fractional_max_pool{rank}d",
        "pooling",
        partial(_poolings, rank=rank),
        _fractional_max_pool(rank),
        FLOATS,
    )
    for rank in (2, 3)
)
