"""What a user's file holds. This runs in the server that has imported the file."""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

from fuzzops.core.user_files import UserFile, same_file
from fuzzops.kernels.decorator import DECLARED, Declaration, declaration_of


class Slot(NamedTuple):
    """A parameter of a kernel."""

    name: str
    by_keyword: bool
    default: str | None
    """As it is written."""


@dataclass(frozen=True)
class Kernel:
    name: str
    """The one that it has in the file."""
    declaration: Declaration
    slots: tuple[Slot, ...] | None
    """None if its signature does not tell."""
    is_class: bool
    method: str
    """For an autograd class: `.apply`."""

    @property
    def heading(self) -> str:
        shown = (s.name if s.default is None else f"{s.name}={s.default}" for s in self.slots or ())
        return f"{self.name}({', '.join(shown) if self.slots is not None else '...'})"


@dataclass(frozen=True)
class Contents:
    kernels: tuple[Kernel, ...]
    unreachable: tuple[str, ...]
    """Kernels that were declared in the file, but that no name at its top level leads to."""
    op_files: dict[str, str]
    """Where each op that the import made is defined."""
    path: tuple[str, ...]
    """The folders of the source's `path` that modules came from."""


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    function = inspect.unwrap(function)
    owner = function if isinstance(function, type) else getattr(function, "__self__", function)
    if hasattr(owner, "forward") and hasattr(owner, "apply"):
        found = list(inspect.signature(owner.forward).parameters.values())
        # An autograd class takes a context first, unless it sets that up in a method of its own.
        separate = isinstance(owner, type) and "setup_context" in vars(owner)
        return found[1:] if isinstance(owner, type) and not separate else found
    # A custom op of torch hides its function behind a call that takes anything.
    return list(inspect.signature(getattr(function, "_init_fn", function)).parameters.values())


def _slots(function: Callable[..., Any]) -> tuple[Slot, ...] | None:
    try:
        parameters = _parameters(function)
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


def names_of_kernels(module: ModuleType) -> dict[Declaration, str]:
    """A kernel that has several names goes by the first."""
    found: dict[Declaration, str] = {}
    for name, value in list(vars(module).items()):
        if declaration := declaration_of(value):
            found.setdefault(declaration, name)
    return found


def _import_roots() -> set[str]:
    roots = set()
    for name, module in list(sys.modules.items()):
        if "." not in name and isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str):
            folder = os.path.dirname(file)
            roots.add(os.path.dirname(folder) if os.path.basename(file) == "__init__.py" else folder)
    return roots


def contents(module: ModuleType, source: UserFile) -> Contents:
    named = names_of_kernels(module)
    kernels = []
    for declaration, name in named.items():
        function = getattr(module, name)
        is_class = isinstance(function, type)
        method = ".apply" if is_class and hasattr(function, "apply") and hasattr(function, "backward") else ""
        kernels.append(Kernel(name, declaration, _slots(function), is_class, method))
    lost = [
        name
        for name, declaration in DECLARED
        if declaration not in named and same_file(declaration.file, source.file)
    ]
    ops = {op.name: op.file for op in getattr(sys.modules.get("fuzzops.core.op"), "DEFINED", ())}
    roots = _import_roots() - {source.folder}
    return Contents(tuple(kernels), tuple(lost), ops, tuple(root for root in source.path if root in roots))
