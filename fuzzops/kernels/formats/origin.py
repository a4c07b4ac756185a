"""What the formats share."""

import keyword
import re
from collections.abc import Collection
from dataclasses import replace
from types import ModuleType
from typing import Any, NamedTuple

from fuzzops.kernels import decorator
from fuzzops.kernels.contract import RESERVED
from fuzzops.kernels.statement import Statement

ORIGIN = "__fuzzops_origin__"


class Origin(NamedTuple):
    """Templates for a reproducer, of the paths `file` and `solution`, and of their modules."""

    op: str
    kernel: str
    reference: str
    runner: str
    """The module whose functions they call."""


def identifier(text: str, taken: Collection[str] = ()) -> str:
    name = re.sub(r"\W", "_", text, flags=re.ASCII)[:56]
    name = name if name.isidentifier() else f"problem_{name}"
    while name in RESERVED or name in taken or keyword.iskeyword(name):
        name += "_"
    return name


def module_with(
    name: str, function: Any, statement: Statement, origin: Origin, **keywords: Any
) -> ModuleType:
    """`keywords` are the decorator's."""
    module = ModuleType(origin.op)
    declaration = replace(
        decorator.kernel(reference=statement.reference, **keywords).declaration, statement=statement
    )
    vars(module).update({name: decorator.marked(declaration, function), ORIGIN: origin})
    return module
