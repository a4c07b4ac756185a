"""Pivots as LAPACK gives them: for each step the row, counted from 1, that was swapped into its place."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.op import require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._layouts import Layout, draw_layout
from .._tensors import laid_out
from .conditioning import require_matrices


def require_pivots(x: Ball, pivots: Ball) -> None:
    """One for each step of the factorisation that is packed in `x`."""
    require_matrices(x, square=False)
    require(pivots.dtype == "int32", "the pivots must be int32")
    require(pivots.ndim == x.ndim - 1, "the pivots must have one axis less than the factors")
    require(pivots.shape[-1] == min(x.shape[-2:]), "each step must have a pivot", "shape")
    require(pivots.shape[:-1] == x.shape[:-2], "each matrix must have its own pivots")


@dataclass(frozen=True)
class Pivots:
    """The recipe for the pivots of matrices with so many `rows`."""

    shape: Shape
    layout: Layout
    rows: int
    has_blocks: bool
    """Whether two steps may make one, which then has its pivot twice and negated."""

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        steps = np.arange(self.shape[-1])
        swaps = rng.random(self.shape) < rng.choice((0, 0.3, 1, 1))
        values = 1 + steps + swaps * (rng.random(self.shape) * (self.rows - steps)).astype(int)
        for step in steps[1:] if self.has_blocks else ():
            joins = (values[..., step - 1] > 0) & (rng.random(self.shape[:-1]) < 0.3)
            values[..., step - 1 : step + 1][joins] = -values[..., step, None][joins]
        return laid_out("int32", values.astype(np.int32), self.layout, False)


def pivots_of(draw: st.DrawFn, matrices: Shape, has_blocks: bool = False) -> Pivots:
    shape = (*matrices[:-2], min(matrices[-2:]))
    return Pivots(shape, draw_layout(draw, shape, False), matrices[-2], has_blocks)
