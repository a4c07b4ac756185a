"""The backward ops of data movement: each element of the gradient is added to where it came from."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FLOATS
from fuzzops.core.op import Axis, Op, Position, Selector, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes, offsets, paddings
from .._choices import between, composed, one_in, weighted
from .._shapes import MOST_ELEMENTS, shapes, sizes
from .._tensors import index_operand, operand
from . import diagonals, splitting, windows
from .embedding import embedding
from .formulas import any_of
from .movement import pad
from .operands import Arguments
from .pullbacks import Strategy, backward_op, forward_op, pulled_back, result_shape, zeros
from .selectors import axis_within, resized

Sides = tuple[int, int, int, int]
_DTYPES = (*FLOATS, *COMPLEX)


def slice_backward(
    grad_output: Ball, input_sizes: Shape, dim: Axis, start: Position, end: Position, step: int = 1
) -> Ball:
    key = (*[slice(None)] * axis_within(len(input_sizes), dim), slice(start, end, step))
    require(step > 0, "the step must be positive", "count")
    return pulled_back(Ball.move, grad_output, zeros(input_sizes, grad_output.dtype), lambda a: a[key])


def select_backward(grad_output: Ball, input_sizes: Shape, dim: Axis, index: Position) -> Ball:
    return pulled_back(splitting.select, grad_output, zeros(input_sizes, grad_output.dtype), dim, index)


def unfold_backward(grad_in: Ball, input_sizes: Shape, dim: Axis, size: int, step: int = 1) -> Ball:
    return pulled_back(splitting.unfold, grad_in, zeros(input_sizes, grad_in.dtype), dim, size, step)


def diagonal_backward(
    grad_output: Ball, input_sizes: Shape, offset: int = 0, dim1: Axis = 0, dim2: Axis = 1
) -> Ball:
    x = zeros(input_sizes, grad_output.dtype)
    return pulled_back(diagonals.diagonal, grad_output, x, offset, dim1, dim2)


def reflection_pad2d_backward(grad_output: Ball, x: Ball, padding: Sides) -> Ball:
    return pulled_back(pad, grad_output, x, padding, "reflect")


def replication_pad2d_backward(grad_output: Ball, x: Ball, padding: Sides) -> Ball:
    return pulled_back(pad, grad_output, x, padding, "replicate")


def embedding_dense_backward(
    grad_output: Ball,
    indices: Selector,
    num_weights: int,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
) -> Ball:
    """A `padding_idx` of -1 names no row."""
    require(grad_output.ndim, "the gradient needs an axis of features", "rank")
    table = zeros((num_weights, grad_output.shape[-1]), grad_output.dtype)
    require(-1 <= padding_idx < num_weights, "padding_idx is out of range")
    skipped = None if padding_idx < 0 else padding_idx

    total = pulled_back(lambda weight: embedding(indices, weight, skipped), grad_output, table)
    if not scale_grad_by_freq:
        return total
    # A kernel may divide each term, or their sum.
    counts = np.bincount(indices.value.reshape(-1), minlength=num_weights).clip(1)[:, None]
    terms = pulled_back(lambda weight: embedding(indices, weight, skipped, None, 2, True), grad_output, table)
    return any_of(terms, total / total.constant(counts))


def _like(ops: Sequence[Op], name: str, upstream: str = "grad_output") -> Strategy:
    """The arguments of a forward op, with the shape of its tensor in place of that."""

    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        forward = forward_op(ops, name)
        args = draw(forward.arguments(dtype))
        gradient, x = operand(draw, dtype, result_shape(forward, args)), args.pop("x")
        return {upstream: gradient, "input_sizes": x.shape} | args

    return arguments


@composed
def _slices(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim, step = draw(axes(len(shape))), draw(weighted({1: 8, 2: 4, 3: 2, 5: 1, 64: 1}))
    size = shape[dim]
    # Autograd gives these for a bound that was left out.
    start, end = (draw(offsets(size, size)) if draw(one_in(2)) else absent for absent in (0, 2**63 - 1))
    gradient = operand(draw, dtype, resized(shape, dim, len(range(size)[start:end:step])))
    return {
        "grad_output": gradient,
        "input_sizes": shape,
        "dim": dim,
        "start": start,
        "end": end,
        "step": step,
    }


def _pads(mode: str) -> Strategy:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        batch = draw(windows.BATCHES)
        channels = windows.draw_channels(draw, max(batch, 1) * 64)
        extents = windows.draw_extents(draw, (1, 1), max(batch, 1) * channels * 4)
        x = windows.draw_image(draw, dtype, (batch, channels, *extents))
        left, right, top, bottom = (side for n in extents[::-1] for side in draw(paddings((1, n), mode=mode)))
        padded = (*x.shape[:-2], extents[0] + top + bottom, extents[1] + left + right)
        return {"grad_output": operand(draw, dtype, padded), "x": x, "padding": (left, right, top, bottom)}

    return arguments


@composed
def _lookups(draw: st.DrawFn, dtype: str) -> Arguments:
    count, width = draw(sizes(min_size=1, max_size=65)), draw(sizes(max_size=129))
    shape = draw(shapes(max_rank=3, max_elements=MOST_ELEMENTS // max(width, 1)))
    return {
        "grad_output": operand(draw, dtype, (*shape, width)),
        "indices": index_operand(draw, shape, count),
        "num_weights": count,
        "padding_idx": draw(between(0, count - 1)) if draw(one_in(3)) else -1,
        "scale_grad_by_freq": draw(one_in(4)),
    }


OPS = (
    backward_op(slice_backward, _slices, _DTYPES),
    backward_op(select_backward, _like(splitting.OPS, "select"), _DTYPES),
    backward_op(unfold_backward, _like(splitting.OPS, "unfold", "grad_in"), _DTYPES),
    backward_op(diagonal_backward, _like(diagonals.OPS, "diagonal"), _DTYPES),
    backward_op(reflection_pad2d_backward, _pads("reflect"), _DTYPES),
    backward_op(replication_pad2d_backward, _pads("replicate"), _DTYPES),
    backward_op(embedding_dense_backward, _lookups),
)
