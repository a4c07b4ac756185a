"""The `kernel` decorator. It runs in the user's programs too, so it loads only the standard library."""

from __future__ import annotations

import copy
import functools
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from fuzzops.core import aliases
from fuzzops.core.errors import unknown
from fuzzops.core.limits import PROFILES, Limits
from fuzzops.core.user_files import file_being_imported
from fuzzops.kernels.slots import is_module, method_of
from fuzzops.kernels.statement import Statement, dtype_name, plain

if TYPE_CHECKING:
    from fuzzops.core.op import Op

F = TypeVar("F", bound=Callable[..., Any])

_MARK = "_fuzzops_kernel"


@dataclass(frozen=True, eq=False)
class Declaration:
    op: str
    """Empty with a reference of its own."""
    framework: str
    devices: tuple[str, ...]
    limits: Limits
    backward: bool | None
    strict: bool
    statement: Statement
    file: str = ""


DECLARED: list[tuple[str, Declaration]] = []
"""Each with the name of its function, so that one which no name in its file leads to can be reported."""


def declaration_of(thing: object) -> Declaration | None:
    # Not getattr: a subclass of a kernel is none, and proxies answer to every name.
    with suppress(Exception):
        found = vars(thing).get(_MARK)
        return found if isinstance(found, Declaration) else None
    return None


def reference_of(kernel: object) -> Any:
    """What the kernel was given as `reference=`."""
    declaration = declaration_of(kernel)
    return declaration and declaration.statement.reference


def _several(keyword: str, given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    if isinstance(given, (str, type)) or not isinstance(given, Iterable):
        return (given,)
    if not (items := tuple(given)):
        raise ValueError(f"{keyword} is empty, which would leave nothing to check")
    return items


def _names(keyword: str, given: Any) -> list[Any]:
    """As `_several`, and a string may hold a list with commas."""
    return [
        name
        for item in _several(keyword, given)
        for name in (map(str.strip, item.split(",")) if isinstance(item, str) else [item])
    ]


def _number(keyword: str, given: Any, least: int) -> int:
    if type(given) is not int or given < least:
        raise ValueError(f"{keyword} takes whole numbers from {least} up, not {given!r}")
    return given


def _plain(name: str, value: Any) -> Any:
    if name == "dtype" and value is not None:
        return dtype_name(value)
    try:
        return plain(value)
    except ValueError as error:
        raise ValueError(f"fixed {name} {error}") from None


def _multiples(given: int | Mapping[int, int] | None) -> tuple[tuple[int | None, int], ...]:
    if not isinstance(given, Mapping):
        return () if given is None else ((None, _number("multiple_of", given, 1)),)
    if any(type(axis) is not int for axis in given):
        raise ValueError(f"the keys of multiple_of must be axes, as in {{-1: 8}}, not {given!r}")
    return tuple((axis, _number("multiple_of", factor, 1)) for axis, factor in given.items())


def marked(declaration: Declaration, function: F) -> F:
    if not callable(function):
        raise TypeError(f"a kernel must be callable, and {function!r} is not")
    # One decorator may be used for several kernels, and in another file than it was made in.
    declaration = replace(declaration, file=file_being_imported())
    DECLARED.append((getattr(function, "__name__", "a kernel"), declaration))
    if is_module(function):
        # A module stays one, and the copy shares its parameters.
        function = copy.copy(function)
        vars(function)[_MARK] = declaration
        return function
    # A function that is passed by its name stays no kernel, so that the new name is the kernel's.
    is_named = getattr(function, "__globals__", {}).get(getattr(function, "__name__", "")) is function
    if not (is_named or declaration_of(function)):
        # Built-in functions and bound methods take no attributes.
        with suppress(AttributeError, TypeError):
            setattr(function, _MARK, declaration)
            return function

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    setattr(wrapper, _MARK, declaration)
    return cast(F, wrapper)


@dataclass(frozen=True)
class Marker:
    declaration: Declaration

    def __call__(self, function: F) -> F:
        return marked(self.declaration, function)


def _op_name(like: Any, reference: Any, framework: str) -> str:
    if reference is not None:
        if (
            like is not None
            or not callable(reference)
            or isinstance(reference, type) != bool(method_of(reference))
        ):
            raise TypeError("reference must be a torch function or an instance of a module, in place of like")
        if aliases.framework(framework) != "torch":
            raise TypeError(f"reference is for torch. For a kernel of {framework}, give a fuzzops.Op as like")
        return ""
    op = like if isinstance(like, str) else None if callable(like) else getattr(like, "name", None)
    if not isinstance(op, str):
        raise TypeError(
            f'like must name an op, as in @fuzzops.kernel(like="softmax"), not be {like!r}. '
            "A torch function goes in reference="
        )
    return op


def _caller() -> tuple[str, int]:
    """The file and the line from which fuzzops was called."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("fuzzops.", "contextlib")):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def kernel(
    like: str | Op | None = None,
    *,
    reference: Callable[..., Any] | None = None,
    shapes: Mapping[str, str] | None = None,
    sizes: Mapping[str, Iterable[int] | int | str] | None = None,
    args: Mapping[str, Any] | None = None,
    values: Mapping[str, Any] | None = None,
    optional: str | Iterable[str] | None = None,
    writes: str | Iterable[str] | None = None,
    clobbers: str | Iterable[str] | None = None,
    no_grad: str | Iterable[str] | None = None,
    framework: str = "torch",
    devices: str | Iterable[str] | None = None,
    dtypes: Any = None,
    ranks: int | Iterable[int] | None = None,
    fixed: Mapping[str, Any] | None = None,
    last_axis: bool = False,
    contiguous: bool = False,
    multiple_of: int | Mapping[int, int] | None = None,
    max_size: int | None = None,
    finite: bool = False,
    empty: bool = True,
    broadcast: bool = True,
    accuracy: str | Iterable[str] | None = None,
    backward: bool | None = None,
    strict: bool = False,
) -> Marker:
    """Declare a function as an implementation of a torch `reference` or the op `like`. It stays as it is.

    It takes `framework`'s tensors, and the parameters that the reference has or `fuzzops ops NAME` shows.
    The other keywords say what it supports, and no case outside of that is made.

    Args:
        shapes: For each tensor its axes, in jaxtyping's syntax, as in `{"x": "B S D"}`.
        sizes: For an axis the lengths that are each run, a range, or arithmetic on other axes.
        args: For each other parameter, the values that it takes.
        values: For a tensor `(low, high)`, or `fuzzops.indices`, `lengths` or `offsets`.
        optional: The tensors that may be None.
        writes: The inputs that it must write as the reference does.
        clobbers: Those that it may destroy. "upstream" is the gradient that its backward is given.
        no_grad: Those that take no gradient.
        devices: Where it runs. The default is the CPU, or the device that the target names.
        dtypes: Those of its data, as names or as the framework's own; or a dict of them by tensor.
        ranks: Those of `x` and `other`.
        fixed: Arguments that have only one value, as in `{"dim": -1}`.
        last_axis: It works along the last axis only.
        contiguous: It needs contiguous tensors.
        multiple_of: What every size of `x` and `other` is a multiple of; or by axis, as in `{-1: 8}`.
        max_size: The longest axis that it takes. Without it, none is longer than 4,097.
        finite: It takes no NaN or infinity, and need not return one.
        empty: False if it takes no empty tensors.
        broadcast: False if its operands must be tensors of one shape and dtype.
        accuracy: Any of "tf32" and "fast-math", which allow more, and "float32-range" and "strict", which
            demand more.
        backward: Whether it has a gradient. By default that is checked where there is one.
        strict: It must also take empty and 0-d tensors and None, reject invalid calls, and draw its random
            numbers by the framework's seed.
    """
    if not isinstance(framework, str):
        raise TypeError(f'framework must be a name, such as "torch", not {framework!r}')
    op = _op_name(like, reference, framework)
    by_input, dtypes = (dtypes, None) if isinstance(dtypes, Mapping) else (None, dtypes)
    if not isinstance(fixed or {}, Mapping):
        raise TypeError(f'fixed must be a dict of arguments, as in {{"dim": -1}}, not {fixed!r}')
    profiles = tuple(re.sub(r"[ _]", "-", str(name).lower()) for name in _names("accuracy", accuracy))
    for name in set(profiles) - set(PROFILES):
        raise ValueError(str(unknown("accuracy", name, PROFILES)))
    limits = Limits(
        dtypes=tuple(map(dtype_name, _names("dtypes", dtypes))),
        mixed=dtypes is None and not by_input,
        ranks=tuple(sorted({_number("ranks", rank, 0) for rank in _several("ranks", ranks)})),
        fixed=tuple((name, _plain(name, value)) for name, value in (fixed or {}).items()),
        last_axis=last_axis,
        contiguous=contiguous,
        multiples=_multiples(multiple_of),
        max_size=None if max_size is None else _number("max_size", max_size, 1),
        finite=finite,
        empty=empty,
        broadcast=broadcast,
        accuracy=profiles,
        writes=tuple(_names("writes", writes or None)),
        clobbers=tuple(_names("clobbers", clobbers or None)),
        no_grad=tuple(_names("no_grad", no_grad or None)),
    )
    if any(factor > (max_size or factor) for _, factor in limits.multiples):
        raise ValueError(f"no size up to max_size={max_size} is a multiple of {multiple_of}")
    where = tuple(aliases.device(str(device)) for device in _names("devices", devices))
    optional = tuple(_names("optional", optional or None))
    statement = Statement(reference, shapes, sizes, args, values, by_input, optional, _caller())
    return Marker(Declaration(op, aliases.framework(framework), where, limits, backward, strict, statement))
