"""An op: one operator's meaning, free of any framework.

The reference's signature is the op's signature. Its annotations say which arguments are valid and
what part each plays, and its defaults are the plainest values, toward which cases shrink.
Keyword-only parameters are no arguments: they select a framework's documented convention.
One named `answers` is for ops with several right answers. In a dispute it holds the target's own
results, and the reference returns the right answer that is nearest to them.
"""

from __future__ import annotations

import inspect
import math
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

import numpy as np

from fuzzops import dtypes as dt
from fuzzops.ball import Ball
from fuzzops.case import MAX_ELEMENTS, Shape, Tensor
from fuzzops.dtypes import Array

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Axis = Annotated[int, "axis"]
Position = Annotated[int, "position"]
"""A place along an axis. Zero is its plainest value, which is not so for a count."""
Scalar = Annotated[float, "scalar"]
"""A Python number that is data, as a tensor's elements are."""
Selector = Annotated[Ball, "selector"]
"""A mask or index tensor: it chooses elements, and its dtype is not the case's."""
Written = Annotated[Ball, "written"]
"""A tensor that the op writes to. It has no gradient, and its elements do not overlap."""
DType = Annotated[str, "dtype"]

REQUIRED = inspect.Parameter.empty


Answers = tuple[Array, ...] | None
Breach = Literal["rank", "axis", "index", "count", "shape", "divisor"]
"""The kinds of constraint that a framework must enforce."""


class Invalid(ValueError):
    """The arguments break one of the op's constraints.

    With a `breach` the call has no meaning, and a framework must reject it. Without one it is only
    outside of what the catalogue covers.
    """

    def __init__(self, constraint: str, breach: Breach | None = None) -> None:
        super().__init__(constraint)
        self.breach = breach


class Undefined(Exception):
    """The call has no defined result, so anything but a crash is right."""


def require(condition: object, constraint: str, breach: Breach | None = None) -> None:
    if not condition:
        raise Invalid(constraint, breach)


def require_size(shape: Sequence[int]) -> None:
    require(min(shape, default=0) >= 0, "a size is negative", "count")
    elements = math.prod(max(size, 1) for size in shape)
    require(elements <= MAX_ELEMENTS, f"the result would be past the limit of {MAX_ELEMENTS:,} elements")


def broadcast(*shapes: Shape) -> Shape:
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise Invalid("the shapes do not broadcast", "shape") from None
    require_size(shape)
    return shape


class Recipe(Protocol):
    """A tensor whose structure is drawn and whose values are still to come."""

    def fill(self, rng: np.random.Generator, theme: float) -> Tensor:
        """`theme`, in [0, 1), picks the kind of values. A case's tensors often share it."""


@dataclass(frozen=True)
class Unspecified:
    """A result of which only the shape and dtype are defined."""

    shape: Shape
    dtype: str


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in typing.get_args(annotation):
        yield from _parts(part)


def _conforms(value: Any, annotation: Any) -> bool:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return value in dt.ALL if annotation == DType else _conforms(value, parts[0])
    if origin is Literal:
        return any(type(value) is type(part) and value == part for part in parts)
    if origin is tuple:
        fits = isinstance(value, tuple) and (parts[-1] is ... or len(value) == len(parts))
        return fits and all(_conforms(item, parts[0]) for item in value)
    if origin is not None:
        return any(_conforms(value, part) for part in parts)
    if annotation is float:
        return isinstance(value, (int, float))
    return type(value) is (Tensor if annotation is Ball else annotation)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    annotation: Any

    @cached_property
    def role(self) -> str:
        """One of "axis", "position", "scalar", "selector", "written" and "dtype"; or else empty."""
        marked = (part for part in _parts(self.annotation) if typing.get_origin(part) is Annotated)
        return next((str(part.__metadata__[0]) for part in marked), "")

    def accepts(self, value: Any) -> bool:
        return _conforms(value, self.annotation)


@dataclass(frozen=True)
class Op:
    name: str
    family: str
    arguments: Callable[[str], SearchStrategy[dict[str, Any]]]
    """From a dtype to valid arguments, with a `Recipe` for each tensor."""
    reference: Callable[..., Any]
    """From the arguments, with a `Ball` for each tensor, to the result or a tuple of results."""
    dtypes: tuple[str, ...] = dt.REAL
    broadcasts: bool = False
    """Whether its tensors broadcast against each other."""
    favours: tuple[str, ...] = ()
    """Dtypes that are drawn as often as the commonest."""

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        hints = typing.get_type_hints(self.reference, include_extras=True)
        return {
            name: Parameter(name, parameter.default, hints[name])
            for name, parameter in inspect.signature(self.reference).parameters.items()
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        }

    def parameter(self, name: str) -> Parameter:
        """The parameter that an argument, or a member of a tuple, is given for."""
        return self.parameters.get(name) or self.parameters[name.rpartition("_")[0]]

    @cached_property
    def takes_answers(self) -> bool:
        return "answers" in inspect.signature(self.reference).parameters

    def completed(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """`args` in the order of the signature, with defaults for those not given."""
        return {name: args.get(name, parameter.default) for name, parameter in self.parameters.items()}

    def dtype_of(self, args: Mapping[str, Any]) -> str:
        """The dtype of the first tensor that is data, or else the one that an argument names."""
        for name, parameter in self.parameters.items():
            if parameter.role != "selector":
                for value in args[name] if isinstance(args[name], tuple) else (args[name],):
                    if isinstance(value, Tensor):
                        return value.dtype
        named = (args[name] for name, p in self.parameters.items() if p.role == "dtype" and args[name])
        return str(next(named, self.dtypes[0]))

    def check_types(self, args: Mapping[str, Any]) -> None:
        require(args.keys() == self.parameters.keys(), f"the arguments must be {', '.join(self.parameters)}")
        for name, parameter in self.parameters.items():
            require(parameter.accepts(args[name]), f"argument {name} has the wrong type")
        require(self.dtype_of(args) in self.dtypes, f"{self.name} does not take {self.dtype_of(args)}")
