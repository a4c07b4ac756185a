"""A call of the catalogue whose tensors have no values yet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, members, with_members
from fuzzops.core.op import REQUIRED
from fuzzops.core.tensor import Tensor, dense_strides
from fuzzops.workloads.api_call import Blank

_ANY_TENSOR = Tensor("bool", np.zeros(0, bool))


class Unmapped(ValueError):
    """The catalogue has no such call. The message is the reason, under which calls are listed."""


MISFITS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
"""What a mapping raises where a file gives an argument of a kind that the framework would not take."""


def demand(condition: object, reason: str) -> None:
    if not condition:
        raise Unmapped(reason)


def _blank_of(tensor: Tensor) -> Blank:
    """A blank has no offset, so a view that has nothing else is contiguous."""
    is_dense = tensor.strides == dense_strides(tensor.shape)
    return Blank(tensor.shape, tensor.dtype, None if is_dense else tensor.strides)


@dataclass(frozen=True, slots=True)
class Plan:
    op: str
    args: Mapping[str, Any]
    probe: str = ""
    """Paddle's variant of the op, if the call was made through one."""

    @staticmethod
    def of(case: Case) -> "Plan":
        blanks = {name: _blank_of(tensor) for name, tensor in case.tensors.items()}
        return Plan(case.op, case.bound(blanks), case.probe)

    @property
    def blanks(self) -> dict[str, Blank]:
        return {name: value for name, value in members(self.args).items() if isinstance(value, Blank)}

    @property
    def largest(self) -> int:
        """The elements of its largest input."""
        return max((blank.size for blank in self.blanks.values()), default=0)

    @property
    def dtype(self) -> str:
        typed = {name: Tensor(blank.dtype, _ANY_TENSOR.values) for name, blank in self.blanks.items()}
        return catalogue.ops()[self.op].dtype_of(with_members(self.args, typed))

    def changed(self, changes: Mapping[str, Any]) -> "Plan":
        return replace(self, args=with_members(self.args, changes))

    def widened(self) -> "Plan":
        """With float32 in place of the half types."""
        halves = ((name, blank) for name, blank in self.blanks.items() if blank.dtype in dtypes.HALVES)
        return self.changed({name: replace(blank, dtype="float32") for name, blank in halves})

    def __str__(self) -> str:
        parameters = catalogue.ops()[self.op].parameters
        given = (f"{name}={v!r}" for name, v in self.args.items() if v != parameters[name].default)
        call = f"{self.op}({', '.join(given)})"
        return f"{call} {self.probe}" if self.probe else call


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, (list, tuple)) else value


def _outline(value: Any) -> Any:
    """All that decides whether a parameter takes `value`. It keeps apart 1, 1.0 and True."""
    if isinstance(value, tuple):
        return tuple, tuple(map(_outline, value))
    if isinstance(value, Blank):
        return Blank, _ANY_TENSOR
    return type(value), value if type(value) in (int, float, bool, str, type(None)) else ...


def _example(outline: Any) -> Any:
    kind, value = outline
    return tuple(map(_example, value)) if kind is tuple else value


@lru_cache(maxsize=2**14)
def _takes(op: str, name: str, outline: Any) -> bool:
    return catalogue.ops()[op].parameters[name].accepts(_example(outline))


def _fitted(op: str, name: str, value: Any) -> Any:
    """Paddle takes a number for a list of one, a list of one for a number, and 1 for True."""
    forms = [value, (value,)]
    if isinstance(value, tuple):
        forms += value if len(value) == 1 else ()
    elif type(value) in (int, float) and abs(value) < 2**53 and value == int(value):
        forms.append(int(value))
        if value in (0, 1):
            forms.append(bool(value))
    for form in forms:
        if _takes(op, name, _outline(form)):
            return form
    demand(Blank not in map(type, members({name: value}).values()), TENSOR_ARGUMENT)
    raise Unmapped(f"{op} takes no such {name}")


TENSOR_ARGUMENT = "a size, an axis or a number is given as a tensor, whose values the file does not hold"


def plan(op: str, probe: str = "", /, **given: Any) -> Plan:
    """Raises `Unmapped` if an argument is of a type that the op does not take."""
    declared, args = catalogue.ops()[op], {}
    for name in given:
        demand(name in declared.parameters, f"{op} is not covered with {name}")
    for name, parameter in declared.parameters.items():
        demand(name in given or parameter.default is not REQUIRED, f"{op} needs {name}")
        args[name] = _fitted(op, name, _tupled(given[name])) if name in given else parameter.default
    made = Plan(op, args, probe)
    for blank in made.blanks.values():
        demand(blank.dtype in dtypes.ALL, f"there is no dtype {blank.dtype[:20]}")
    demand((dtype := made.dtype) in declared.dtypes, f"{op} is not covered in {dtype}")
    return made
