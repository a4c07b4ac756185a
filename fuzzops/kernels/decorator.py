"""The `kernel` decorator. It runs in the user's programs too, so it loads only the standard library."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from fuzzops.core import aliases
from fuzzops.core.errors import unknown
from fuzzops.core.limits import PROFILES, Limits
from fuzzops.core.user_files import file_being_imported

if TYPE_CHECKING:
    from fuzzops.core.op import Op

F = TypeVar("F", bound=Callable[..., Any])

_MARK = "_fuzzops_kernel"
_DTYPE = re.compile(r"\b(b?float|u?int|complex)\d+\b|\bbool")


@dataclass(frozen=True, eq=False)
class Declaration:
    op: str
    framework: str
    devices: tuple[str, ...]
    limits: Limits
    backward: bool | None
    strict: bool
    file: str = ""


DECLARED: list[tuple[str, Declaration]] = []
"""Each with the name of its function, so that one which no name in its file leads to can be reported."""


def declaration_of(thing: object) -> Declaration | None:
    # Not getattr: a subclass of a kernel is none, and proxies answer to every name.
    with suppress(Exception):
        found = vars(thing).get(_MARK)
        return found if isinstance(found, Declaration) else None
    return None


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


def _dtype(given: Any) -> str:
    """Frameworks' own dtypes print their names."""
    match = None if isinstance(given, str) else _DTYPE.search(str(given).lower())
    return match.group() if match else aliases.dtype(str(getattr(given, "__name__", given)))


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return tuple(_plain(name, item) for item in value)
    if name == "dtype" and value is not None:
        return _dtype(value)
    if value is None or type(value) in (bool, int, float, str):
        return value
    raise ValueError(f"fixed {name} must be None, a number, a string or a tuple of these, not {value!r}")


def _multiples(given: int | Mapping[int, int] | None) -> tuple[tuple[int | None, int], ...]:
    if not isinstance(given, Mapping):
        return () if given is None else ((None, _number("multiple_of", given, 1)),)
    if any(type(axis) is not int for axis in given):
        raise ValueError(f"the keys of multiple_of must be axes, as in {{-1: 8}}, not {given!r}")
    return tuple((axis, _number("multiple_of", factor, 1)) for axis, factor in given.items())


def _marked(declaration: Declaration, function: F) -> F:
    if not callable(function):
        raise TypeError(f"a kernel must be callable, and {function!r} is not")
    # One decorator may be used for several kernels, and in another file than it was made in.
    declaration = replace(declaration, file=file_being_imported())
    DECLARED.append((getattr(function, "__name__", "a kernel"), declaration))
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


def kernel(
    like: str | Op,
    *,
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
) -> Callable[[F], F]:
    """Declare a function as an implementation of the op `like`. The function itself stays as it is.

    It takes `framework`'s tensors, and the parameters that `fuzzops ops NAME` shows. The other
    keywords say what it supports, and no case outside of that is made.

    Args:
        devices: Where it runs. The default is the CPU, or the device that the target names.
        dtypes: Those of its data, as names or as the framework's own.
        ranks: Those of `x` and `other`.
        fixed: Arguments that have only one value, as in `{"dim": -1}`.
        last_axis: It works along the last axis only.
        contiguous: It needs contiguous tensors.
        multiple_of: What every size of `x` and `other` is a multiple of; or by axis, as in `{-1: 8}`.
        max_size: The longest axis that it takes. Without it, none is longer than 4,097.
        finite: It takes no NaN or infinity, and need not return one.
        empty: False if it takes no empty tensors.
        broadcast: False if its operands must be tensors of one shape and dtype.
        accuracy: Any of "tf32" and "fast-math", which allow more, and "float32-range", which demands more.
        backward: Whether it has a gradient. By default that is checked where there is one.
        strict: It must also take empty and 0-d tensors and None, and reject invalid calls.
    """
    op = like if isinstance(like, str) else None if callable(like) else getattr(like, "name", None)
    if not isinstance(op, str):
        raise TypeError(f'like must name an op, as in @fuzzops.kernel(like="softmax"), not be {like!r}')
    if not isinstance(framework, str):
        raise TypeError(f'framework must be a name, such as "torch", not {framework!r}')
    if not isinstance(fixed or {}, Mapping):
        raise TypeError(f'fixed must be a dict of arguments, as in {{"dim": -1}}, not {fixed!r}')
    profiles = tuple(re.sub(r"[ _]", "-", str(name).lower()) for name in _names("accuracy", accuracy))
    for name in set(profiles) - set(PROFILES):
        raise ValueError(str(unknown("accuracy", name, PROFILES)))
    limits = Limits(
        dtypes=tuple(map(_dtype, _names("dtypes", dtypes))),
        mixed=dtypes is None,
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
    )
    if any(factor > (max_size or factor) for _, factor in limits.multiples):
        raise ValueError(f"no size up to max_size={max_size} is a multiple of {multiple_of}")
    where = tuple(aliases.device(str(device)) for device in _names("devices", devices))
    declaration = Declaration(op, aliases.framework(framework), where, limits, backward, strict)
    return functools.partial(_marked, declaration)
