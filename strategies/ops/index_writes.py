"""Ops that copy or reduce whole slices, or elements of the flattened tensor, by index."""

import itertools
import math
from typing import Literal, get_args

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FLOATS, FORMATS, Array, convert
from fuzzops.core.op import Axis, Op, Scalar, Selector, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes
from .._tensors import index_operand, operand
from .._values import scalars
from .indexing import slice_indices, slice_places
from .operands import Arguments, alike
from .placing import accumulated, written
from .scattering import Reduce, scatter_reduce
from .selectors import axis_within, counts, distinct_operand, indices_of, resized

SegmentReduce = Literal["sum", "mean", "max", "min", "prod"]
_OF_SEGMENTS: dict[str, Reduce] = {"sum": "sum", "mean": "mean", "max": "amax", "min": "amin", "prod": "prod"}


def _slices(x: Ball, dim: int, index: Ball, source: Ball) -> Array:
    places = slice_places(x, dim, index)
    require(source.ndim == x.ndim, "the source must have the rank of x", "rank")
    require(source.shape == places.shape, "the source does not fit the index", "shape")
    return places


def index_copy(x: Ball, dim: Axis, index: Selector, source: Ball) -> Ball:
    return written(x, _slices(x, dim, index, source), source)


def _reduced(x: Ball, axis: int, index: Array, source: Ball, reduce: Reduce, include_self: bool) -> Ball:
    spread = np.broadcast_to(index.reshape(resized((1,) * x.ndim, axis, index.size)), source.shape)
    return scatter_reduce(x, axis, Ball(spread.astype(np.int64), "int64"), source, reduce, include_self)


def index_reduce(
    x: Ball,
    dim: Axis,
    index: Selector,
    source: Ball,
    reduce: Literal["prod", "mean", "amax", "amin"] = "prod",
    include_self: bool = True,
) -> Ball:
    _slices(x, dim, index, source)
    return _reduced(x, dim, index.value, source, reduce, include_self)


def put(x: Ball, index: Selector, source: Ball, accumulate: bool = False) -> Ball:
    """The inverse of `take`."""
    require(index.size == source.size, "there must be a value for each index", "shape")
    places = indices_of(index, x.size, negative=True).reshape(source.shape) % max(x.size, 1)
    return (accumulated if accumulate else written)(x, np.asarray(places), source)


def segment_reduce(
    x: Ball,
    lengths: tuple[int, ...],
    reduce: SegmentReduce = "sum",
    axis: Axis = 0,
    initial: Scalar | None = None,
) -> Ball:
    """One result for each run of slices along `axis`. An empty run has only a sum and a product."""
    along = axis_within(x.ndim, axis)
    require(lengths, "there must be a segment")
    require(min(lengths) >= 0, "a length is negative", "count")
    require(sum(lengths) == x.shape[along], "the lengths must add up to the axis", "shape")
    require(initial is None or reduce != "mean", "a mean has no initial value")
    require_size(shape := resized(x.shape, along, len(lengths)))
    start = alike(x, int(reduce == "prod") if initial is None else initial)
    # An extreme is compared with the value as it is stored.
    start = Ball(np.full(shape, convert(start.value, x.dtype), x.value.dtype), x.dtype, start.error)
    segments = np.repeat(np.arange(len(lengths)), lengths)
    result = _reduced(start, along, segments, x, _OF_SEGMENTS[reduce], initial is not None)
    is_empty = np.reshape(lengths, resized((1,) * x.ndim, along, len(lengths))) == 0
    return result.undecided(is_empty & (initial is None and reduce not in ("sum", "prod")))


@composed
def _index_copies(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    count = draw(counts(shape[dim]))
    return {
        "x": operand(draw, dtype, shape),
        "dim": dim,
        "index": distinct_operand(draw, (count,), shape[dim]),
        "source": operand(draw, dtype, resized(shape, dim, count)),
    }


@composed
def _index_reductions(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(slice_indices(dtype))
    return {
        **args,
        "source": operand(draw, dtype, resized(args["x"].shape, args["dim"], args["index"].shape[0])),
        "reduce": draw(weighted({"prod": 1, "mean": int(dtype in FORMATS), "amax": 1, "amin": 1})),
        "include_self": not draw(one_in(2)),
    }


@composed
def _puts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, accumulate, negative = draw(shapes()), draw(one_in(2)), draw(one_in(3))
    size = math.prod(shape)
    chosen = draw(shapes(max_rank=4, max_elements=2100 if accumulate else size)) if size else (0,)
    if accumulate:
        index: object = index_operand(draw, chosen, size, negative)
    else:
        index = distinct_operand(draw, chosen, size, negative=negative)
    source = operand(draw, dtype, (math.prod(chosen),) if draw(one_in(4)) else chosen)
    return {"x": operand(draw, dtype, shape), "index": index, "source": source, "accumulate": accumulate}


@composed
def _segments(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_elements=2100))
    axis = draw(axes(len(shape))) if draw(one_in(3)) else 0
    cuts = [draw(between(0, shape[axis])) for _ in range(draw(weighted({1: 4, 2: 4, 0: 1, 3: 2, 8: 1})))]
    lengths = tuple(stop - start for start, stop in itertools.pairwise((0, *sorted(cuts), shape[axis])))
    reduce = pick(draw, get_args(SegmentReduce))
    return {
        "x": operand(draw, dtype, shape),
        "reduce": reduce,
        "lengths": lengths if draw(one_in(2)) else tuple(filter(None, lengths)) or lengths,
        "axis": axis,
        "initial": draw(scalars(dtype)) if reduce != "mean" and draw(one_in(4)) else None,
    }


OPS = (
    Op("index_copy", "scattering", _index_copies, index_copy, ALL),
    Op("index_reduce", "scattering", _index_reductions, index_reduce, (*FLOATS, "int32", "int64", "uint8")),
    Op("put", "scattering", _puts, put, ALL),
    Op("segment_reduce", "scattering", _segments, segment_reduce, FLOATS),
)
