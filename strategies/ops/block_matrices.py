"""Matrices that are built from smaller tensors: blocks on a diagonal, and the powers of a vector."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import Op, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from .._shapes import shapes, sizes
from .._tensors import operand
from .joining import stack
from .matrices import DTYPES
from .operands import Arguments
from .placing import places_of, pooled

_COUNTS = weighted({2: 6, 1: 1, 3: 4, 4: 2, 7: 1})
_MOST_POWERS = 65


def block_diag(tensors: tuple[Ball, ...]) -> Ball:
    """A vector is a row, and so takes one even if it is empty."""
    require(tensors, "there must be a tensor")
    require(all(tensor.ndim <= 2 for tensor in tensors), "a block has more than two axes", "rank")
    blocks = [(1, 1, *tensor.shape)[-2:] for tensor in tensors]
    require_size(shape := [sum(sides) for sides in zip(*blocks, strict=True)])
    places = np.zeros(shape, int)
    top = left = 0
    start = 1
    for rows, columns in blocks:
        places[top : top + rows, left : left + columns] = start + places_of((rows, columns))
        top, left, start = top + rows, left + columns, start + rows * columns
    return pooled(tensors).move(lambda a: np.pad(a, (1, 0))[places])


def vander(x: Ball, n: int | None = None, increasing: bool = False) -> Ball:
    """A column for each power below `n`, which by default is the length of `x`."""
    require(x.ndim == 1, "x must be a vector", "rank")
    count = x.size if n is None else n
    require_size((x.size, count))
    require(count <= _MOST_POWERS, "the power is too high")
    if count < 2:
        return Ball(np.ones((x.size, count), x.value.dtype), x.dtype)
    if x.is_float:
        # A backward may divide the powers by x, which is no use once they have left the range.
        unsafe = bounds.product_is_unsafe(x.value[:, None].repeat(count + 1, 1), (1,), x.dtype)[:, 0]
        x = x.jittered().gradient_undecided(unsafe | ~np.isfinite(x.value))
    if x.is_complex:
        # A complex power may be formed as exp(k log x).
        x = x.widened(
            bounds.close(x.value * np.maximum(bounds.finite_magnitude(np.log(x.value)), 1), x.dtype)
        )
    powers = [x.select(np.zeros(x.shape, bool), 1), x]
    while len(powers) < count:
        powers.append(powers[-1] * x)
    return stack(tuple(powers), 1).move(lambda a: a[:, :: 1 if increasing else -1])


@composed
def _blocks(draw: st.DrawFn, dtype: str) -> Arguments:
    each = shapes(max_rank=2, max_size=33, max_elements=300)
    return {"tensors": tuple(operand(draw, dtype, draw(each)) for _ in range(draw(_COUNTS)))}


@composed
def _bases(draw: st.DrawFn, dtype: str) -> Arguments:
    n = None if draw(one_in(3)) else draw(between(0, _MOST_POWERS if draw(one_in(6)) else 7))
    length = draw(sizes(max_size=_MOST_POWERS if n is None else 129))
    x = operand(draw, dtype, (length,), differentiable=(length if n is None else n) > 1)
    return {"x": x, "n": n, "increasing": draw(one_in(2))}


OPS = (
    Op("block_diag", "joining", _blocks, block_diag, ALL),
    Op("vander", "linalg", _bases, vander, (*DTYPES, "int64")),
)
