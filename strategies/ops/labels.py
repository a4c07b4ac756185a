"""Paddle's ops on labels, lengths and the indices of beams."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, NUMPY_DTYPES
from fuzzops.core.op import DType, Op, Selector, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._layouts import draw_layout
from .._shapes import shapes, sizes
from .._tensors import Indices, index_operand, operand
from .joining import stack
from .operands import Arguments, alike, cast
from .selectors import indices_of, integers_of
from .steps import attribute

_INDICES = ("int32", "int64")
_MASKS = ("int64", "int32", "bool", "float32", "float64")
_LONGEST_SEQUENCE = 19


def label_smooth(x: Ball, prior: Ball | None = None, epsilon: float = 0.1) -> Ball:
    """A mixture of `x` and the prior over the last axis, which by default is uniform."""
    require(x.ndim, "there is no axis of classes")
    require(not (epsilon < 0 or epsilon > 1), "epsilon lies between 0 and 1", "range")
    require(0 <= epsilon <= 1 and x.shape[-1], "there must be an epsilon, and a class")
    share = attribute(x, epsilon, True)
    kept = x * (attribute(x, 1.0, True) - share)
    if prior is None:
        return kept + attribute(x, epsilon / x.shape[-1], True).widened(share.radius)
    require(alike(x, prior).shape == (1, x.shape[-1]), "the prior must be one row of the classes")
    return kept + prior.reshape(x.shape[-1:]) * share


def sequence_mask(x: Ball, maxlen: int | None = None, dtype: DType = "int64") -> Ball:
    """Along a new last axis, whether the place is below the length in `x`."""
    require(maxlen is not None or x.size, "there is no longest of no lengths")
    length = int(x.value.max()) if maxlen is None else maxlen
    # A kernel may take a length that is not positive for none, and fill gigabytes.
    require_size((*x.shape, length if length > 0 else int(x.value.max(initial=0))))
    require(length > 0, "the mask must have a place")
    require(dtype in _MASKS, "the mask must have one of the documented dtypes")
    return cast(Ball(np.arange(length) < x.value[..., None], "bool"), dtype)


def shard_index(x: Ball, index_num: int, nshards: int, shard_id: int = 0, ignore_value: int = -1) -> Ball:
    """Each index as an offset into this shard of the range, or `ignore_value` if it lies in another."""
    require(x.ndim >= 2 and x.shape[-1] == 1, "the indices must be a column")
    require(
        max(index_num, nshards, abs(ignore_value)) < 2**31 and index_num > 0, "the numbers must fit int32"
    )
    require(0 <= shard_id < nshards, "there is no such shard", "range")
    shard, offset = np.divmod(indices_of(x, index_num), -(-index_num // nshards))
    return Ball(np.where(shard == shard_id, offset, ignore_value).astype(NUMPY_DTYPES[x.dtype]), x.dtype)


def accuracy(x: Ball, target: Selector, k: int = 1) -> Ball:
    """The share of the rows whose target is among their `k` largest. A tie may go either way."""
    require(x.ndim == 2 and x.size and target.shape == (len(x.value), 1), "each row needs one target")
    require(0 < k <= x.shape[1], "k must be a count of the classes")
    classes = integers_of(target)
    require(((classes >= 0) & (classes < x.shape[1])).all(), "a target is no class")
    own = np.take_along_axis(x.value, classes, 1)
    least, most = np.mean((x.value >= own).sum(1) <= k), np.mean((x.value > own).sum(1) < k)
    share = Ball((least + most) / 2, "float32", (most - least) / 2 + bounds.close(most, "float32"))
    return share.undecided(np.isnan(x.value).any())


def multiplex(inputs: tuple[Ball, ...], index: Selector) -> Ball:
    """Each row is that of the input which its index names. There may be fewer indices than rows."""
    require(len(inputs) >= 2 and inputs[0].ndim >= 2, "there must be two matrices or more")
    candidates = stack(inputs)
    require(candidates.size and index.ndim == 2 and index.shape[1] == 1, "the indices must be a column")
    require(0 < index.size <= candidates.shape[1], "each index needs a row")
    chosen = indices_of(index, len(inputs))[:, 0]
    return candidates.move(lambda a: a[chosen, np.arange(len(chosen))])


def gather_tree(x: Ball, parents: Selector) -> Ball:
    """The ids along each beam, traced back from the last step. The axes are steps, batch and beams."""
    require(x.ndim == 3, "the ids must have three axes", "rank")
    require(parents.shape == x.shape and parents.dtype == x.dtype, "each id needs a parent of its dtype")
    require(x.size, "there must be a beam")
    beams = np.indices(x.shape)[2]
    for step in range(len(beams) - 1, 0, -1):
        # A parent that lies on no beam is never read.
        reached = Ball(np.take_along_axis(parents.value[step], beams[step], 1), x.dtype)
        beams[step - 1] = indices_of(reached, x.shape[2])
    return x.move(lambda a: np.take_along_axis(a, beams, 2))


@composed
def _smoothings(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = (*draw(shapes(max_rank=3, max_elements=64)), draw(sizes(min_size=1)))
    prior = operand(draw, dtype, (1, shape[-1]), differentiable=False) if draw(one_in(3)) else None
    return {
        "x": operand(draw, dtype, shape),
        "prior": prior,
        "epsilon": pick(draw, (0.1, 0.0, 1.0, 0.25, 1e-3)),
    }


@composed
def _lengths(draw: st.DrawFn, dtype: str) -> Arguments:
    maxlen = None if draw(one_in(3)) else draw(sizes(min_size=1, max_size=65))
    shape = draw(shapes(max_rank=3, min_size=int(maxlen is None), max_elements=130))
    restrict = (lambda v: v % _LONGEST_SEQUENCE + 1) if maxlen is None else None
    return {
        "x": operand(draw, dtype, shape, restrict=restrict),
        "maxlen": maxlen,
        "dtype": pick(draw, _MASKS),
    }


@composed
def _shardings(draw: st.DrawFn, dtype: str) -> Arguments:
    count, shards = pick(draw, (20, 1, 7, 1000, 2**31 - 1)), pick(draw, (2, 1, 3, 8, 33))
    shape = (*draw(shapes(min_rank=1, max_rank=3)), 1)
    return {
        "x": Indices(dtype, shape, draw_layout(draw, shape, True), count),
        "index_num": count,
        "nshards": shards,
        "shard_id": draw(between(0, shards - 1)),
        "ignore_value": pick(draw, (-1, -1, 0, 255)),
    }


@composed
def _predictions(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, classes = draw(shapes(min_rank=2, max_rank=2, min_size=1))
    x, target = (
        operand(draw, dtype, (rows, classes), differentiable=False),
        index_operand(draw, (rows, 1), classes),
    )
    return {"x": x, "target": target, "k": draw(between(1, min(classes, 5)))}


@composed
def _multiplexes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, count = draw(shapes(min_rank=2, max_rank=4, min_size=1, max_elements=1100)), draw(between(2, 4))
    rows = draw(between(1, shape[0])) if draw(one_in(4)) else shape[0]
    inputs = tuple(operand(draw, dtype, shape) for _ in range(count))
    return {"inputs": inputs, "index": index_operand(draw, (rows, 1), count)}


@composed
def _trees(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=3, max_rank=3, min_size=1))
    parents = Indices(dtype, shape, draw_layout(draw, shape, True), shape[2])
    return {"x": operand(draw, dtype, shape), "parents": parents}


OPS = (
    Op("label_smooth", "labels", _smoothings, label_smooth, FLOATS),
    Op("sequence_mask", "labels", _lengths, sequence_mask, _INDICES),
    Op("shard_index", "labels", _shardings, shard_index, _INDICES),
    Op("accuracy", "labels", _predictions, accuracy, FLOATS),
    Op("multiplex", "indexing", _multiplexes, multiplex, (*FLOATS, *_INDICES)),
    Op("gather_tree", "indexing", _trees, gather_tree, _INDICES),
)
