"""The parameters of ATen's operators, which a file gives by place and the driver cannot ask torch for.

A line of `schemas.txt` is a signature, a colon, and the overloads that have it. In a signature `name[2]`
takes one number for two, `name[]` is a list of tensors or of scalars, and `=` gives a default.
`python -m tests.workloads.write_schemas` writes the file from the installed torch.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from fuzzops.core.op import REQUIRED
from fuzzops.workloads.aten.by_name import Arguments
from fuzzops.workloads.aten_call import AtenCall
from fuzzops.workloads.call_lines import literal
from fuzzops.workloads.plan import Unmapped, demand

# As logs of torch 1.13 have it.
_FORMER = {"sum.SymInt": "sum.dim_IntList"}


class Schema(NamedTuple):
    defaults: Mapping[str, Any]
    """For each parameter, in order."""
    lengths: Mapping[str, int]
    lists: frozenset[str]

    def bound(self, call: AtenCall) -> Arguments:
        given = dict(zip(self.defaults, call.args, strict=False))
        named = {_renamed(name, self.defaults): value for name, value in call.keywords.items()}
        fits = len(given) == len(call.args) and named.keys() <= self.defaults.keys() - given.keys()
        args = {**self.defaults, **given, **named}
        demand(
            fits and REQUIRED not in args.values(), f"{call.operator} is given other arguments than it has"
        )
        for name, length in self.lengths.items():
            numbers = (args[name],) if type(args[name]) is int else args[name]
            if isinstance(numbers, tuple) and len(numbers) == 1:
                args[name] = numbers * length
        return Arguments(args, self.defaults)


def _renamed(name: str, defaults: Mapping[str, Any]) -> str:
    return "x" if name in ("self", "input") and name not in defaults else name


@cache
def _parsed(signature: str) -> Schema:
    defaults, lengths, lists = dict[str, Any](), dict[str, int](), set[str]()
    for word in signature.split():
        declared, _, text = word.partition("=")
        name, bracket, length = declared.removesuffix("]").partition("[")
        default = literal(text) if text else REQUIRED
        defaults[name] = tuple(default) if isinstance(default, list) else default
        if length:
            lengths[name] = int(length)
        elif bracket:
            lists.add(name)
    return Schema(defaults, lengths, frozenset(lists))


@cache
def _signatures() -> dict[str, str]:
    lines = (
        line.rpartition(":") for line in files(__package__).joinpath("schemas.txt").read_text().splitlines()
    )
    return {overload: signature for signature, _, overloads in lines for overload in overloads.split()}


def of(operator: str) -> Schema:
    overload = operator.removeprefix("aten.")
    overload = _FORMER.get(overload, overload if "." in overload else f"{overload}.default")
    if overload not in _signatures():
        raise Unmapped(f"{operator[:80]} is not in the catalogue")
    return _parsed(_signatures()[overload])
