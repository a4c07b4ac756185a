"""What a user's file holds. This runs in the server that has imported the file."""

import inspect
import os
import sys
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

from fuzzops.core.errors import UsageError
from fuzzops.core.inputs import Inputs
from fuzzops.core.user_files import UserFile, same_file
from fuzzops.kernels import slots
from fuzzops.kernels.contract import Contract, contract_of
from fuzzops.kernels.decorator import DECLARED, Declaration, declaration_of
from fuzzops.kernels.formats.origin import ORIGIN, Origin
from fuzzops.kernels.slots import Slot
from fuzzops.kernels.statement import Statement, inputs_of

_TRITON_FUNCTIONS = ("JITFunction", "InterpretedFunction", "Autotuner", "Heuristics")
_LIBRARY_OPS = ("CustomOpDef", "OpOverload", "OpOverloadPacket")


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
    inputs: Inputs | None = None
    """Those that it states beside `like`."""
    contract: Contract | None = None
    mistake: str = ""
    """What is wrong with its statement."""
    calls_library_ops: bool = False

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
    origin: Origin | None = None
    uses_triton: bool = False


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


def _uses_triton(module: ModuleType) -> bool:
    """torch imports Triton wherever that is installed, and has kernels of its own in it."""
    modules = [module, *list(sys.modules.values())] if "triton" in sys.modules else []
    names = (getattr(own, "__dict__", {}) for own in modules)
    theirs = (own for own in names if str(own.get("__name__")).partition(".")[0] not in ("triton", "torch"))
    return any(type(value).__name__ in _TRITON_FUNCTIONS for own in theirs for value in list(own.values()))


def _calls_library_ops(function: Any) -> bool:
    """Whether it is an op of `torch.library`, or its own code names one."""
    written = slots.written_as(function)
    names, scope = (
        getattr(getattr(written, "__code__", None), "co_names", ()),
        getattr(written, "__globals__", {}),
    )
    named = (inspect.unwrap(function), *(scope.get(name) for name in names))
    return {"torch", "ops"} <= set(names) or any(type(value).__name__ in _LIBRARY_OPS for value in named)


def _kernel(name: str, function: Any, declaration: Declaration) -> Kernel:
    """The driver gets it without the user's objects, which need the framework."""
    statement, limits = declaration.statement, declaration.limits
    kernel = Kernel(
        name,
        replace(declaration, statement=Statement(place=statement.place)),
        slots.slots_of(function),
        isinstance(function, type),
        slots.method_of(function),
        calls_library_ops=declaration.framework == "torch" and _calls_library_ops(function),
    )
    try:
        if statement.reference is not None:
            written = (*limits.writes, *limits.clobbers)
            return replace(kernel, contract=contract_of(function, statement, limits.dtypes, written))
        # Beside `like`, annotations count only if a keyword asks for them. The op's own shapes are wider.
        inputs = inputs_of(
            statement, [slots.written_as(function)] if statement.sizes or statement.values else []
        )
    except UsageError as error:
        return replace(kernel, mistake=str(error))
    return replace(kernel, inputs=None if inputs == Inputs() else inputs)


def contents(module: ModuleType, source: UserFile) -> Contents:
    named = names_of_kernels(module)
    kernels = tuple(_kernel(name, getattr(module, name), declaration) for declaration, name in named.items())
    lost = [
        name
        for name, declaration in DECLARED
        if declaration not in named and same_file(declaration.file, source.file)
    ]
    ops = {op.name: op.file for op in getattr(sys.modules.get("fuzzops.core.op"), "DEFINED", ())}
    roots = _import_roots() - {source.folder}
    path = tuple(root for root in source.path if root in roots)
    return Contents(kernels, tuple(lost), ops, path, vars(module).get(ORIGIN), _uses_triton(module))
