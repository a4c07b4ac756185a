"""An op: one operator's meaning, free of any framework.

The reference's signature is the op's signature. Its annotations say which arguments are valid and
what part each plays, and its defaults are the plainest values, toward which cases shrink.
Keyword-only parameters are no arguments: they select a framework's documented convention.
One named `answers` is for ops with several right answers. In a dispute it holds the target's own
results, and the reference returns the right answer that is nearest to them.

A reference that is annotated to return balls is given balls. Any other is plain NumPy, needs no
annotations, and gets its bound from `fuzzops.reference.tracing`.
"""

from __future__ import annotations

import inspect
import math
import re
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol

import numpy as np

from fuzzops.core import dtypes as dt
from fuzzops.core import probes
from fuzzops.core.dtypes import Array
from fuzzops.core.errors import unknown
from fuzzops.core.tensor import MAX_ELEMENTS, Shape, Tensor
from fuzzops.core.user_files import file_being_imported
from fuzzops.reference.ball import Ball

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
StoredDType = Annotated[str, "dtype", "float8 too"]

LOSS_REDUCTIONS = ("none", "mean", "sum")
"""In the order of the numbers that ATen has for them."""
REQUIRED = inspect.Parameter.empty
NAME = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)
# Calls and reproducers have variables of these names.
_RESERVED = {"probe", "device", "result", "storage", "upstream", "gradients", "np"}


Answers = tuple[Array, ...] | None
Breach = Literal["rank", "axis", "index", "count", "shape", "divisor", "range"]
"""The kinds of constraint that a framework must enforce."""


class Invalid(ValueError):
    """The arguments break one of the op's constraints.

    With a `breach` the call has no meaning, and a framework must reject it. Without one it is only
    outside of what the catalogue covers.
    """

    def __init__(self, constraint: str, breach: Breach | None = None) -> None:
        super().__init__(constraint)
        self.breach = breach

    @property
    def probe(self) -> str | None:
        """That of a case which breaks the constraint on purpose."""
        return f"{probes.INVALID} {self.breach}" if self.breach else probes.UNCOVERED


class TooLarge(Invalid):
    """The call may be valid, but a tensor has more elements than a reference can take."""

    def __init__(
        self, constraint: str = f"the result would be past the limit of {MAX_ELEMENTS:,} elements"
    ) -> None:
        super().__init__(constraint)

    @property
    def probe(self) -> None:
        return None


class Undefined(Exception):
    """The call has no defined result, so anything but a crash is right."""


def require(condition: object, constraint: str, breach: Breach | None = None) -> None:
    if not condition:
        raise Invalid(constraint, breach)


_MOST_ELEMENTS = ContextVar("most_elements", default=MAX_ELEMENTS)


@contextmanager
def size_limit(elements: int) -> Iterator[None]:
    """Within it a larger result is `TooLarge`, for a caller that only asks what is wrong with a call."""
    token = _MOST_ELEMENTS.set(min(elements, MAX_ELEMENTS))
    try:
        yield
    finally:
        _MOST_ELEMENTS.reset(token)


def require_size(shape: Sequence[int]) -> None:
    if 0 < math.prod(shape) <= _MOST_ELEMENTS.get() and min(shape, default=1) > 0:
        return
    require(min(shape, default=0) >= 0, "a size is negative", "count")
    elements = math.prod(max(size, 1) for size in shape)
    if elements > _MOST_ELEMENTS.get():
        raise TooLarge


_broadcast_shapes = lru_cache(maxsize=64)(np.broadcast_shapes)


def broadcast(*shapes: Shape) -> Shape:
    try:
        shape = _broadcast_shapes(*shapes)
    except ValueError:
        raise Invalid("the shapes do not broadcast", "shape") from None
    require_size(shape)
    return shape


class Recipe(Protocol):
    """A tensor whose structure is drawn and whose values are still to come."""

    def fill(self, rng: np.random.Generator, value_kind: float) -> Tensor:
        """`value_kind`, in [0, 1), picks the kind of values. A case's tensors often share it.

        A recipe may name those kinds in `kinds`, one for each even step of the value kind.
        """


def is_tensor(drawn: object) -> bool:
    """A strategy draws a recipe for a tensor, or the tensor whole."""
    return hasattr(drawn, "fill") or isinstance(drawn, Tensor)


@dataclass(frozen=True)
class Unspecified:
    """A result of which only the shape and dtype are defined."""

    shape: Shape
    dtype: str


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in typing.get_args(annotation):
        yield from _parts(part)


def _role(annotation: Any) -> str:
    marked = (part for part in _parts(annotation) if typing.get_origin(part) is Annotated)
    return next((str(part.__metadata__[0]) for part in marked), "")


def _loosened(name: str, annotation: Any) -> Any:
    """Of a NumPy reference's annotations only the roles count. An axis is also known by its name."""
    if _role(annotation):
        return annotation
    return Annotated[Any, "axis"] if name in ("dim", "dims", "axis", "axes") else Any


def _test_of(annotation: Any) -> Callable[[Any], bool]:
    """Tells whether a value conforms to the annotation."""
    if annotation is Any:
        return lambda value: value is not REQUIRED
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        names = dt.ALL if annotation == DType else dt.STORED if annotation == StoredDType else ()
        return names.__contains__ if names else _test_of(parts[0])
    if origin is Literal:
        return lambda value: any(type(value) is type(part) and value == part for part in parts)
    if origin is tuple:
        item_test, any_length = _test_of(parts[0]), parts[-1] is ...
        return lambda value: (
            isinstance(value, tuple)
            and (any_length or len(value) == len(parts))
            and all(map(item_test, value))
        )
    if origin is not None:
        tests = [_test_of(part) for part in parts]
        return lambda value: any(test(value) for test in tests)
    if annotation is float:
        return lambda value: isinstance(value, (int, float))
    kind = Tensor if annotation is Ball else annotation
    return lambda value: type(value) is kind


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    annotation: Any

    @cached_property
    def role(self) -> str:
        """One of "axis", "position", "scalar", "selector", "written" and "dtype"; or else empty."""
        return _role(self.annotation)

    @property
    def takes_tensors(self) -> bool:
        untyped = self.annotation is Any and self.default in (REQUIRED, None)
        return untyped or Ball in _parts(self.annotation)

    @cached_property
    def accepts(self) -> Callable[[Any], bool]:
        return _test_of(self.annotation)


DEFINED: list[Op] = []
"""Every op that has been made, so that a user's file need not list its own."""


@dataclass(frozen=True)
class Op:
    name: str
    family: str
    arguments: Callable[[str], SearchStrategy[dict[str, Any]]]
    """From a dtype to valid arguments, with a `Recipe` or a `Tensor` for each tensor."""
    reference: Callable[..., Any] | None = None
    """From the arguments to the result or a tuple of results. Without one, targets are compared."""
    dtypes: tuple[str, ...] = ()
    """By default the floats; and for a reference in balls all real dtypes."""
    broadcasts: bool = False
    """Whether its tensors broadcast against each other."""
    favours: tuple[str, ...] = field(default=(), kw_only=True)
    """Dtypes that are drawn as often as the commonest."""
    signature: Sequence[str] = field(default=(), kw_only=True)
    """The names of the parameters of an op that has no reference."""
    row_shape: str = field(default="", kw_only=True)
    """The parameter that names the trailing axes, by their lengths, along which the op works."""
    sentinel: str = field(default="", kw_only=True)
    """The parameter that names an index which the op skips."""
    is_random: bool = field(default=False, kw_only=True)
    """Whether two right calls may differ. Its reference then returns a `reference.laws.Drawn`."""
    file: str = field(default_factory=file_being_imported, init=False)

    is_traced: ClassVar[bool] = False
    """Whether its reference is a kernel's own, in torch."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and NAME.fullmatch(self.name)):
            raise ValueError(f"an op's name must be an identifier, not {self.name!r}")
        if not callable(self.arguments) or not isinstance(self.family, str):
            raise TypeError(f"{self.name}: give a family, and then a function from a dtype to a strategy")
        if callable(self.reference) == bool(self.signature) or isinstance(self.signature, str):
            raise TypeError(f"{self.name}: give either a reference, or a list of names as signature=")
        given = (self.dtypes,) if isinstance(self.dtypes, str) else tuple(self.dtypes)
        known = dt.STORED if self.in_balls else dt.ALL
        for name in set(given) - set(known):
            raise ValueError(f"{self.name}: {unknown('dtype', str(name), known)}")
        for name in _RESERVED.intersection(self._signature.parameters):
            raise ValueError(f"{self.name}: a parameter cannot be called {name}")
        object.__setattr__(self, "dtypes", given or (dt.REAL if self.in_balls else dt.FLOATS))
        DEFINED.append(self)

    @cached_property
    def _signature(self) -> inspect.Signature:
        if self.reference:
            return inspect.signature(self.reference)
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature([inspect.Parameter(name, kind) for name in self.signature])

    @cached_property
    def in_balls(self) -> bool:
        return bool(re.search(r"\bBall\b", str(self._signature.return_annotation)))

    @cached_property
    def may_have_several_results(self) -> bool:
        """A NumPy reference does not say."""
        return not self.in_balls or "tuple" in str(self._signature.return_annotation).lower()

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        annotated = getattr(self.reference, "__annotations__", None)
        hints = typing.get_type_hints(self.reference, include_extras=True) if annotated else {}
        return {
            name: Parameter(
                name, parameter.default, hints[name] if self.in_balls else _loosened(name, hints.get(name))
            )
            for name, parameter in self._signature.parameters.items()
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        }

    @property
    def heading(self) -> str:
        """The name with the parameters and their defaults."""
        shown = (n if p.default is REQUIRED else f"{n}={p.default!r}" for n, p in self.parameters.items())
        return f"{self.name}({', '.join(shown)})"

    def parameter(self, name: str) -> Parameter:
        """The parameter that an argument, or a member of a tuple, is given for."""
        return self.parameters.get(name) or self.parameters[name.rpartition("_")[0]]

    @cached_property
    def takes_answers(self) -> bool:
        return self.in_balls and "answers" in self._signature.parameters

    @cached_property
    def writes(self) -> bool:
        return any(parameter.role == "written" for parameter in self.parameters.values())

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
        if args.keys() != self.parameters.keys():
            raise Invalid(f"the arguments must be {', '.join(self.parameters)}")
        for name, parameter in self.parameters.items():
            if not parameter.accepts(args[name]):
                raise Invalid(f"argument {name} has the wrong type")
        if (dtype := self.dtype_of(args)) not in self.dtypes:
            raise Invalid(f"{self.name} does not take {dtype}")
