"""Two operands that broadcast: tensors, 0-d tensors and Python numbers, of one dtype or of two."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtype_records import WIDE_FLOAT16
from fuzzops.core.dtypes import FORMATS, PARTS, REAL, Array, convert
from fuzzops.core.op import Op, require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, weighted
from .._dtypes import dtypes
from .._shapes import draw_broadcastable, shapes
from .._tensors import Values, operand
from .._values import scalars
from .formulas import detached, guarded_if_empty
from .operands import Arguments
from .promotion import Operand, can_meet, kind, promoted, result_type, working_dtypes

_NUMBERS_BY_KIND = ("bool", "int64", "float32")


@dataclass(frozen=True)
class Echo(Values):
    """Values that follow from the value kind alone, so that tensors which share it are equal or nearly so."""

    disturbed: bool = False

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = super().fill(np.random.default_rng(int(value_kind * 2**53)), value_kind)
        if not (self.disturbed and tensor.size) or rng.random() < 0.3:
            return tensor
        values = tensor.values
        if self.dtype in FORMATS:
            steps = rng.choice((-1, 1), self.shape) * FORMATS[self.dtype].eps ** rng.random(self.shape)
            moved = values + values * steps * (1j if self.dtype in PARTS and rng.random() < 0.5 else 1)
        else:
            moved = values ^ np.ones_like(values)
        one = np.arange(tensor.size).reshape(self.shape) == rng.integers(tensor.size)
        where = one if rng.random() < 0.5 else rng.random(self.shape) < 0.5
        return tensor.with_values(convert(np.where(where, moved, values), self.dtype))


def echoes(x: Values, other: Values) -> Arguments:
    first, second = (Echo(v.dtype, v.shape, v.layout, v.restrict, v.differentiable) for v in (x, other))
    return {"x": first, "other": replace(second, disturbed=True)}


def partner(draw: st.DrawFn, dtype: str, among: tuple[str, ...]) -> str:
    """Another dtype that `dtype` can meet, more often than not of its own kind, as in real programs."""
    others = [name for name in among if name != dtype and can_meet(dtype, name)]
    akin = [name for name in others if kind(name) == kind(dtype)]
    near = draw(one_in(2))
    return draw(dtypes(among=akin if akin and near else others or [dtype]))


def broadcast_operand(draw: st.DrawFn, dtype: str, shape: Shape) -> Values:
    return operand(draw, dtype, () if draw(one_in(12)) else draw_broadcastable(draw, shape))


def _error_only(x: Ball | float) -> Ball | float:
    """The same operand, to whose gradient a formula adds its error and no value."""
    if not isinstance(x, Ball):
        return x
    return detached(x).derived(
        (x, lambda g: Ball(np.zeros_like(g.value), g.dtype, g.radius + np.zeros(g.shape)))
    )


@dataclass(frozen=True)
class Pairs:
    """The operands `x` and `other` that an op takes."""

    dtypes: tuple[str, ...] = REAL
    numbers: Literal["neither", "other", "either"] = "neither"
    """Which of them may be a Python number."""
    mixed: bool = True
    floating: bool = False
    """Whether the result is a float even for integers."""
    close: bool = False
    """Whether equal and nearly equal operands matter."""
    differentiable: bool = True
    widens_late: Literal["never", "in backward", "always"] = "never"
    """Where a formula may work on a narrow float before it promotes it, and so has only its precision."""
    adjust: Callable[[st.DrawFn, Arguments, str], Arguments] = lambda _, drawn, __: drawn
    """Brings drawn operands into the op's domain. It is given the dtype in which they meet."""

    def _number(self, draw: st.DrawFn, dtype: str, mixed: bool) -> float:
        kinds = [name for name in _NUMBERS_BY_KIND if name in self.dtypes and kind(name) > kind(dtype)]
        if mixed and kinds:
            name = pick(draw, kinds[::-1])
            return float(draw(scalars(name))) if name in FORMATS else draw(scalars(name))
        return draw(scalars("bool" if mixed and "bool" in self.dtypes and draw(one_in(4)) else dtype))

    def draw(self, draw: st.DrawFn, dtype: str) -> Arguments:
        shape = draw(shapes())
        mixed = self.mixed and draw(one_in(6))
        sides = {"": 12, "other": 3 * (self.numbers != "neither"), "x": int(self.numbers == "either")}
        x = broadcast_operand(draw, dtype, shape) if draw(one_in(2)) else operand(draw, dtype, shape)
        x = replace(x, differentiable=self.differentiable)
        if side := draw(weighted(sides)):
            drawn: Arguments = {"x": x, "other": x, side: self._number(draw, dtype, mixed)}
        else:
            # A 0-d tensor has promotion rules of its own.
            shape = () if mixed and draw(one_in(3)) else shape
            other = broadcast_operand(draw, partner(draw, dtype, self.dtypes) if mixed else dtype, shape)
            other = replace(other, differentiable=self.differentiable)
            close = self.close and draw(one_in(2))
            drawn = echoes(x, other) if close else {"x": x, "other": other}
        return self.adjust(draw, drawn, result_type(*drawn.values(), floating=self.floating))

    def strategy(self, dtype: str) -> st.SearchStrategy[Arguments]:
        return _drawn(self, dtype)

    def balls(self, x: Ball | float, other: Ball | float, common: str | None = None) -> list[Ball]:
        given = {operand.dtype for operand in (x, other) if isinstance(operand, Ball)}
        require(given.issubset(taken := (*self.dtypes, WIDE_FLOAT16)), "the op does not take the dtype")
        require(self.mixed or len(given) == 1, "the operands must have one dtype")
        require("bool" in self.dtypes or bool not in (type(x), type(other)), "the op takes no bools")
        require(result_type(x, other) in taken, "the op does not take a number of this kind")
        return guarded_if_empty(promoted(x, other, floating=self.floating, common=common))

    def op(self, name: str, formula: Callable[[Ball, Ball], Ball], family: str = "binary") -> Op:
        """An op with no other arguments. `formula` is given the operands in one dtype."""

        def reference(x: Operand, other: Operand, *, common: str | None = None) -> Ball:
            result = formula(*self.balls(x, other, common))
            if self.widens_late == "never":
                return result
            # The gradient is the coarsest dtype's. The others add only their errors.
            narrow, *others = working_dtypes(result.dtype, x, other)
            if narrow == result.dtype and not others:
                return result
            paths = [formula(*self.balls(x, other, narrow))]
            paths += [formula(*self.balls(_error_only(x), _error_only(other), name)) for name in others]
            radii = [ball.radius for ball in (result, *paths)]
            error = reduce(np.maximum, radii) if self.widens_late == "always" else result.error
            sources = ((path, partial(Ball.rounded_to, dtype=path.dtype)) for path in paths)
            return Ball(result.value, result.dtype, error).derived(*sources)

        tensors = {"neither": ("x", "other"), "other": ("x",), "either": ()}[self.numbers]
        reference.__annotations__ |= dict.fromkeys(tensors, Ball)
        return Op(name, family, self.strategy, reference, self.dtypes, broadcasts=True)


@composed
def _drawn(draw: st.DrawFn, pairs: Pairs, dtype: str) -> Arguments:
    return pairs.draw(draw, dtype)


def restricted(drawn: Arguments, name: str, restrict: Callable[[Array], Array]) -> Arguments:
    """`drawn` with one operand, a recipe or a number, mapped into a domain."""
    given = drawn[name]

    def mapped(values: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(restrict(values)).astype(values.dtype)

    if isinstance(given, Values):
        return drawn | {name: replace(given, restrict=mapped)}
    return drawn | {name: mapped(np.array(given)).item()}
