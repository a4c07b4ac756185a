"""How a pointwise function is declared: its values, its derivative, and where to draw its arguments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Answers, Op
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import pointwise as allowances
from fuzzops.reference.bounds import profiles

from .._choices import composed
from .._shapes import shapes
from .._tensors import Values, operand
from .formulas import detached
from .operands import Arguments

Map = Callable[[Array], Any]

_INSIDE, _NEAR_MARKS, _STRETCHED = 0.7, 0.25, 0.2


@dataclass(frozen=True)
class Points:
    """The recipe for a function's arguments: mostly inside its domain, at times at or near its marks."""

    values: Values
    domain: Map | None
    marks: Sequence[float]

    @property
    def kinds(self) -> Sequence[str]:
        return self.values.kinds

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = self.values.fill(rng, value_kind)
        if tensor.dtype not in dtypes.FLOATS:
            return tensor
        first, second, third = rng.random(3).tolist()
        inside, stretched = self.domain and first < _INSIDE, third < _STRETCHED
        near = self.marks and second < _NEAR_MARKS
        if not (inside or near or stretched):
            return tensor
        values = tensor.values.astype(np.float64)
        if stretched:
            # Approximations change their method, and functions saturate, between 1 and 30.
            values = values * int(2 + 14 * rng.random())
        if inside and self.domain:
            values = self.domain(values)
        if near:
            values = np.where(rng.random(tensor.shape) < 0.6, self._near_marks(rng, tensor), values)
        return tensor.with_values(dtypes.convert(values, tensor.dtype))

    def _near_marks(self, rng: Generator, tensor: Tensor) -> Array:
        """At every scale of distance, from none and a single step upward."""
        which, how_far, side = rng.random((3, *tensor.shape))
        marks = np.array(self.marks)[(which * len(self.marks)).astype(np.int64)]
        distances = FORMATS[tensor.dtype].eps ** np.minimum(0.1 + 1.2 * how_far, 1) / 2
        sides = np.floor(5 * side) - 2
        return np.asarray(marks + sides * distances * np.where(marks, np.abs(marks), 1))


@composed
def singles(draw: st.DrawFn, dtype: str, domain: Map | None = None, marks: Sequence[float] = ()) -> Arguments:
    """`domain` maps any values into the function's. `marks` are its kinks, roots, poles and ends."""
    return {"x": Points(operand(draw, dtype, draw(shapes())), domain, marks)}


def around(*marks: float) -> Callable[[str], st.SearchStrategy[Arguments]]:
    return lambda dtype: singles(dtype, None, marks)


def promoted(x: Ball) -> Ball:
    """Type promotion rounds an integer to float32 before the function sees it."""
    if x.is_float:
        return x
    return Ball(x.value.astype(np.float32).astype(np.float64), "float32", x.error)


def evaluated(x: Ball, function: Map, terms: Any = None, series: bool = False) -> Ball:
    """`function` of `x`, with no derivative. `terms` is the size of what cancels in its usual formula."""
    value = function(x.value)
    passed_on = 0.0 if x.error is None else allowances.of_argument(function, x.value, x.radius)
    if x.is_complex:
        # Each part takes several roundings, relative to the modulus.
        terms = (bounds.COMPLEX_FACTOR - 1) * np.abs(value) + (0 if terms is None else terms)
    result = Ball(value, x.dtype, allowances.of_function(value, passed_on, terms, x.dtype, series))
    # C leaves the complex functions of NaN and infinities optional (Annex G), and their signs open.
    return result.undecided(~np.isfinite(x.value)) if x.is_complex else result


def recentred(formula: Ball, value: Array) -> Ball:
    """The bound of a `formula` that cancels, around the true `value`, which the strict profile demands."""
    if formula.is_complex:
        return formula
    return Ball(value, formula.dtype, formula.error).derived((formula, lambda g: g))


def differentiated(x: Ball, result: Ball, pullback: Callable[[Ball, Ball, Ball], Ball]) -> Ball:
    """`result` as a smooth function of `x`. `pullback(g, x, result)` is a kernel's backward formula."""

    def gradient(g: Ball) -> Ball:
        share = pullback(g.conj(), detached(x), detached(result)).conj()
        # Other formulas take a few roundings more. Outside the domain and at infinity there is no slope.
        share = share.widened(bounds.close(share.value, share.dtype))
        return share.undecided(np.isnan(result.value) | ~np.isfinite(x.value))

    return detached(result).derived((x, gradient))


def accepting(result: Ball, answers: Answers, is_right: Map) -> Ball:
    """`result`, with the target's own elements wherever `is_right` finds them right too."""
    if answers is None:
        return result
    taken = is_right(answers[0])
    error = None if result.error is None else np.where(taken, 0, result.error)
    return Ball(np.where(taken, answers[0], result.value), result.dtype, error).derived((result, lambda g: g))


@dataclass(frozen=True)
class Function:
    """A smooth function that a kernel must get right to a few ulps wherever the result fits."""

    name: str
    values: Map
    pullback: Callable[[Ball, Ball, Ball], Ball]
    """From the upstream gradient, the argument and the stored result."""
    domain: Map | None = None
    marks: Sequence[float] = ()
    terms: Map | None = None
    """The size of the terms that cancel in a formula that is accepted everywhere."""
    clearance: Map | None = None
    """How far an argument that is itself rounded may move without passing a pole or two turns."""
    series: bool = False
    """Whether it is a special function, which libraries promise less for."""
    dtypes: tuple[str, ...] = dtypes.REAL
    fast_terms: float | None = None
    """In place of `terms` under fast math, which has other formulas."""

    def __call__(self, x: Ball) -> Ball:
        x = promoted(x)
        terms = self.terms(x.value) if self.terms else None
        if profiles.is_fast(x.dtype):
            terms = self.fast_terms or terms
            x = x.widened(profiles.of_argument(bounds.finite_magnitude(x.value)))
            x = x.gradient_undecided(x.radius > self.clearance(x.value)) if self.clearance else x
        result = evaluated(x, self.values, terms, self.series)
        if self.clearance and x.error is not None:
            # The rounded argument may lie past a pole or a turn.
            result = result.undecided(x.radius > self.clearance(x.value))
        return differentiated(x, result, self.pullback)

    def op(self, family: str, reference: Callable[..., Ball] | None = None) -> Op:
        def arguments(dtype: str) -> st.SearchStrategy[Arguments]:
            return singles(dtype, self.domain, self.marks)

        return Op(self.name, family, arguments, reference or self.__call__, self.dtypes)
