"""A step of a trace with balls for its tensors, as a rule is given it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.aten import precision
from fuzzops.reference.aten.storages import spread
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import Step


class NoRule(Exception):
    """The rule does not cover these arguments."""


def balls_in(value: Any) -> Iterator[Ball]:
    if isinstance(value, Ball):
        yield value
    elif type(value) is tuple:
        for part in value:
            yield from balls_in(part)


def doubtful(x: Ball) -> Array:
    """Where an integer or a bool hinges on a rounding."""
    return np.broadcast_to(np.asarray(x.radius) != 0, x.shape)


def as_float(x: Ball, dtype: str) -> Ball:
    if x.is_complex:
        raise NoRule
    if x.is_float:
        return x.rounded_to(dtype)
    error = None if x.error is None else np.minimum(x.error, 1) if x.dtype == "bool" else x.error
    return Ball(x.value.astype(np.float64), "float64", error).rounded_to(dtype)


@dataclass(frozen=True)
class Call:
    step: Step
    args: dict[str, Any]
    scalar_error: float
    """Relative. A Python number may have been worked out from a tensor that was read."""
    answer: Array | None = None
    """For a step whose indices the reference returns: the kernel's in a dispute, and else torch's."""

    @cached_property
    def operands(self) -> list[Ball]:
        return list(balls_in(tuple(value for name, value in self.args.items() if name != "out")))

    @cached_property
    def dtype(self) -> str:
        """That in which it computes. For integers it is float64."""
        names = [precision.working(view.dtype) for view in self.step.results]
        return precision.coarsest([*names, *(operand.dtype for operand in self.operands)]) or "float64"

    @property
    def shape(self) -> Shape:
        return self.step.results[0].shape

    def number(self, value: Any) -> Ball:
        if isinstance(value, complex):
            raise NoRule
        exact = np.array(value, np.float64)
        ball = Ball(exact, self.dtype, bounds.representation(exact, self.dtype))
        is_read = self.scalar_error and isinstance(value, float)
        return ball.widened(self.scalar_error * bounds.finite_magnitude(exact)) if is_read else ball

    def __getitem__(self, name: str) -> Ball:
        """A tensor or a number, as a float of its dtype."""
        value = self.args[name]
        return as_float(value, self.dtype) if isinstance(value, Ball) else self.number(value)

    def spread(self, name: str) -> Ball:
        """The same, broadcast to the result if a gradient flows back to it."""
        return spread(x, self.shape) if (x := self[name]).tracked else x

    def optional(self, name: str) -> Ball | None:
        return None if self.args.get(name) is None else self[name]

    def axes(self) -> Shape:
        """Those of "self" that "dim" names. With none, it is all of them."""
        dim, rank = self.args.get("dim"), self.args["self"].ndim
        named = range(rank) if dim in (None, ()) else dim if isinstance(dim, tuple) else (dim,)
        return tuple(axis % rank for axis in named) if rank else ()

    def recorded(self, place: int = 0) -> Ball:
        """What torch gave. A fraction may be off by a rounding or two in a kernel."""
        return constant(self.step.recorded[place].values, self.step.results[place].dtype)


def constant(values: Array, dtype: str) -> Ball:
    if dtype not in dtypes.FORMATS:
        return Ball(values, dtype)
    wide = dtypes.wide(values)
    is_whole = wide == np.round(wide)
    error = None if is_whole.all() else np.where(is_whole, 0, bounds.jitter(wide, precision.working(dtype)))
    return Ball(wide, precision.working(dtype), error)


Rule = Callable[[Call], Ball | tuple[Ball, ...]]
"""Gives the first results, in any shape of the right size. Those that it leaves out are undecided."""
