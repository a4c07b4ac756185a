"""The parameters of a user's function, class or module."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from types import MethodType
from typing import Any, NamedTuple

SYNONYMS = {"axis": "dim", "axes": "dims", "epsilon": "eps", "keepdims": "keepdim", "dim": "axis"}
SYNONYMS |= {"shape": "normalized_shape", "eps": "epsilon"}


class Slot(NamedTuple):
    """A parameter of a kernel."""

    name: str
    by_keyword: bool
    default: str | None
    """As it is written."""


def written_as(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function that has its signature."""
    function = inspect.unwrap(function)
    owner: Any = function if isinstance(function, type) else getattr(function, "__self__", function)
    if hasattr(owner, "forward") and hasattr(owner, "apply"):
        forward: Callable[..., Any] = owner.forward
        # An autograd class takes a context first, unless it sets that up in a method of its own.
        takes_context = isinstance(owner, type) and "setup_context" not in vars(owner)
        return MethodType(forward, owner) if takes_context else forward
    # A custom op of torch hides its function behind a call that takes anything.
    hidden: Callable[..., Any] = getattr(function, "_init_fn", function)
    return hidden


def slots_of(function: Callable[..., Any]) -> tuple[Slot, ...] | None:
    """None if its signature does not tell."""
    try:
        parameters = list(inspect.signature(written_as(function)).parameters.values())
    except (TypeError, ValueError):
        return None
    if parameters and parameters[0].kind is parameters[0].VAR_POSITIONAL:
        return None
    return tuple(
        Slot(
            parameter.name,
            parameter.kind is parameter.KEYWORD_ONLY,
            None if parameter.default is parameter.empty else repr(parameter.default),
        )
        for parameter in parameters
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    )


def is_module(function: object) -> bool:
    return hasattr(function, "named_parameters") and not isinstance(function, type)


def float_parameters(function: Any) -> dict[str, Any]:
    """Those of a module that are inputs. Integers may be packed or be indices, and stay as they are."""
    named = function.named_parameters() if is_module(function) else ()
    return {path: parameter for path, parameter in named if parameter.is_floating_point()}


def method_of(function: object) -> str:
    """For an autograd class: `.apply`."""
    is_autograd = isinstance(function, type) and hasattr(function, "apply") and hasattr(function, "backward")
    return ".apply" if is_autograd else ""


def arguments(slots: Sequence[Slot], given: Mapping[Slot, str], by_keyword: Sequence[str] = ()) -> list[str]:
    """The source of each argument of a call. They are positional as far as they can be."""
    parts, in_order = [], True
    for slot in slots:
        in_order = in_order and slot in given and not slot.by_keyword and slot.name not in by_keyword
        if slot in given:
            parts.append(given[slot] if in_order else f"{slot.name}={given[slot]}")
    return parts
