"""Gives the arguments of an ATen operator to the parameters of an op, by their names."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from fuzzops.core import catalogue, dtypes
from fuzzops.core.op import LOSS_REDUCTIONS, REQUIRED, Op
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.plan import Plan, demand, plan

_AFFIXES = re.compile(r"^_*(?:linalg_|special_|fft_)?|_ex$")
_REDUCTIONS = dict(enumerate(LOSS_REDUCTIONS))
# They say where a result lies, which kernel makes it, or what follows from the other arguments.
_IGNORED = frozenset(
    """device pin_memory memory_format non_blocking generator implicit sparse_grad check_errors cudnn_enable
    cudnn_enabled input_dtype bias_sizes unsafe""".split()  # noqa: SIM905
)
_SYNONYMS = {"train": "training", "UPLO": "uplo", "tensors": "inputs", "scalars": "value"}
# For these an empty list of axes is none, and for the other ops it is all.
_TAKES_NO_AXES = ("squeeze", "all", "any")


class Arguments(dict[str, Any]):
    """By the names of the operator's schema. `self`, or else `input`, is called `x`."""

    def __init__(self, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.defaults = defaults

    def only(self, names: str) -> "Arguments":
        return Arguments({name: self[name] for name in names.split() if name in self}, self.defaults)

    def without(self, names: str) -> "Arguments":
        return Arguments({name: v for name, v in self.items() if name not in names.split()}, self.defaults)


Rule = Callable[[Arguments], Plan]


def op_named(operator: str) -> str:
    """Empty if there is none."""
    return name if (name := _AFFIXES.sub("", operator)) in catalogue.ops() else ""


def _translated(op: Op, name: str, value: Any) -> Any:
    parameter = op.parameters[name]
    if name == "reduction" and not parameter.accepts(value):
        return _REDUCTIONS.get(value, value)
    if value == () and parameter.default is None and op.name not in _TAKES_NO_AXES:
        return None
    if value is None and not parameter.accepts(None):
        return "float32" if parameter.role == "dtype" else parameter.default
    return value


def _is_whole(value: Any, x: Any) -> bool:
    """Python's layer hands ATen a float to fill a tensor of integers with."""
    return type(value) is float and value.is_integer() and isinstance(x, Blank) and x.dtype in dtypes.INTEGRAL


def by_name(op_name: str, args: Arguments, probe: str = "", /, **own: Any) -> Plan:
    """`own` has the op's names. The required parameters that are left on both sides are paired in order.

    Any other argument that the op lacks must be at its default.
    """
    op, given, left = catalogue.ops()[op_name], dict[str, Any](), list[str]()
    for name, value in args.items():
        if (known := name if name in op.parameters else _SYNONYMS.get(name, name)) in op.parameters:
            given[known] = value
        elif name not in _IGNORED and (name, value) != ("layout", "strided"):
            left.append(name)
    given |= own
    needed = [name for name, p in op.parameters.items() if p.default is REQUIRED and name not in given]
    for name in left:
        if args.defaults[name] is REQUIRED and needed:
            given[needed.pop(0)] = args[name]
        else:
            is_default = not isinstance(args[name], Blank) and args[name] in (args.defaults[name], None)
            demand(is_default, f"{op_name} is not covered with {name}")
    if _is_whole(given.get("value"), given.get("x")):
        given["value"] = int(given["value"])
    return plan(op_name, probe, **{name: _translated(op, name, value) for name, value in given.items()})


def like(op: str, without: str = "", **own: Any) -> Rule:
    """For an operator that is `op` with these arguments, and whose others in `without` do not matter."""
    return lambda args: by_name(op, args.without(without), **own)


def each(operators: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(operators.split(), rule)
