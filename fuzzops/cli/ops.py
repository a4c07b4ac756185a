"""`fuzzops ops`: the catalogue, and the signature that a kernel must match."""

import json
import typing
from types import NoneType
from typing import Annotated, Any, Literal

from typer import Argument, Option

from fuzzops.adapters import registry
from fuzzops.config import options
from fuzzops.core import catalogue
from fuzzops.core.op import REQUIRED, Op, Parameter
from fuzzops.reference.ball import Ball
from fuzzops.report.console import Screen
from fuzzops.report.text import aligned

_TYPES = {Ball: "tensor", NoneType: "None", Any: "anything", float: "number", Ellipsis: "..."}
_ROLES = {
    "axis": "axis",
    "dtype": "dtype",
    "selector": "mask or index tensor",
    "written": "tensor that is written to",
}


def _type(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return _ROLES.get(parts[1]) or _type(parts[0])
    if origin is Literal:
        return " | ".join(map(repr, parts))
    if origin is tuple:
        return f"tuple[{', '.join(map(_type, parts))}]"
    return " | ".join(map(_type, parts)) if origin else _TYPES.get(annotation) or annotation.__name__


def _frameworks(op: Op) -> list[str]:
    return [adapter.name for adapter in registry.adapters() if op.name in adapter.spellings]


def _parameter(parameter: Parameter) -> dict[str, Any]:
    default = {} if parameter.default is REQUIRED else {"default": repr(parameter.default)}
    return {"name": parameter.name, "type": _type(parameter.annotation), **default}


def _record(op: Op, in_full: bool) -> dict[str, Any]:
    record = {"name": op.name, "family": op.family, "frameworks": _frameworks(op)}
    parameters = [_parameter(parameter) for parameter in op.parameters.values()]
    return (
        record | {"signature": op.heading, "parameters": parameters, "dtypes": op.dtypes}
        if in_full
        else record
    )


def _describe(screen: Screen, op: Op) -> None:
    rows = [(parameter.name, _type(parameter.annotation)) for parameter in op.parameters.values()]
    rows += [("dtypes", ", ".join(op.dtypes)), ("frameworks", ", ".join(_frameworks(op)) or "none")]
    screen.line(op.heading, "bold")
    if note := " ".join((op.reference.__doc__ or "").partition("\n\n")[0].split()) if op.reference else "":
        screen.line(f"  {note}")
    screen.line("\n".join(aligned(rows)))
    screen.line(f'\n  @fuzzops.kernel(like="{op.name}", framework="torch")')
    screen.line(f"  def my_{op.heading}: ...\n")


def ops(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Show these in full: globs, or a .py file of ops."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the ops and the frameworks that have each, or show the signature of one."""
    screen, asked = Screen(), options.gathered({"op": names})
    chosen = [catalogue.ops()[name] for name in catalogue.select(asked["op"] if names else ())]
    if as_json:
        print(json.dumps([_record(op, bool(names)) for op in chosen], indent=2))
    elif names:
        for op in chosen:
            _describe(screen, op)
        screen.line(
            "A kernel may leave out a parameter that has a default. It is then checked only with that."
        )
    else:
        screen.table(
            ("name", "family", "frameworks"),
            [(op.name, op.family, ", ".join(_frameworks(op))) for op in chosen],
        )
