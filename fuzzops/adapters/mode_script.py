"""How a reproducer builds and runs one program: a mode's runner, written out for one case.

A runner serves every case, so a copy of it would be mostly branches that are not taken. A `ModeScript`
writes the same calls of the framework in a straight line. Whoever changes a runner changes its script too.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from fuzzops.adapters.template import render
from fuzzops.core.tensor import Tensor

# With two more levels of indentation, a line still fits a tracker's page.
_WIDTH = 100


def wrapped(opening: str, items: Iterable[str], closing: str) -> list[str]:
    """A list, a dict or a call, over several lines if one would be too long."""
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") <= _WIDTH or len(items) < 2:
        return [line]
    margin = " " * (len(opening) - len(opening.lstrip()))
    rows = [f"{margin}    {items[0]},"]
    for item in items[1:]:
        if len(rows[-1]) + len(item) + 2 > _WIDTH:
            rows.append(f"{margin}   ")
        rows[-1] += f" {item},"
    return [opening, *rows, margin + closing]


@dataclass(frozen=True)
class Input:
    parameter: str
    """Its name in the program."""
    name: str
    """The script's variable for it."""
    first: str
    """The variable that the program is built with, and with dynamic axes first run on."""
    tensor: Tensor
    axes: Mapping[int, int]
    """From its dynamic axes to the number of their dimension."""
    is_weight: bool
    is_wanted: bool

    def shape(self, unknown: int | None) -> list[int | None]:
        return [unknown if axis in self.axes else size for axis, size in enumerate(self.tensor.shape)]


def names(inputs: Iterable[Input]) -> str:
    return ", ".join(given.name for given in inputs)


def first_names(inputs: Iterable[Input]) -> str:
    return ", ".join(given.first for given in inputs)


@dataclass(frozen=True)
class ModeScript(ABC):
    """Its lines may stand in a loop or a `try`, and must leave the framework as they found it."""

    imports: ClassVar[Sequence[str]] = ()
    """Each binds one name. Those that the lines do not use are left out."""
    trace: ClassVar[str] = ""
    """For a script that shows what the program becomes, and not the program: a template that gives that
    as plain data, which is then `traced`. It is evaluated where the framework is."""
    ends_with_call: ClassVar[bool] = False
    """Whether its last statement sets `result`, and can be repeated without building the program again."""

    inputs: Sequence[Input]
    variables: Mapping[str, Any]
    """Those of the mode's templates that are plain data."""
    writes: bool
    """Whether the program writes to any tensor."""
    error: str = ""
    """What the worker raised, if it did."""
    traced: Any = None

    @classmethod
    def serves(cls, device: str) -> bool:
        return True

    @property
    def device(self) -> str:
        return str(self.variables["device"])

    @property
    def fed(self) -> list[Input]:
        return [given for given in self.inputs if not given.is_weight]

    @property
    def weights(self) -> list[Input]:
        return [given for given in self.inputs if given.is_weight]

    @property
    def wanted(self) -> list[Input]:
        return [given for given in self.inputs if given.is_wanted]

    @property
    def is_dynamic(self) -> bool:
        return any(given.axes for given in self.inputs)

    @property
    def has_first_call(self) -> bool:
        """Whether the program is run on other tensors before the case's."""
        return any(given.first != given.name for given in self.inputs)

    def value(self, template: str) -> Any:
        """Of a template that needs only `variables`."""
        return ast.literal_eval(render(template, self.variables))

    def seeded(self, form: str = "result[{}]") -> str:
        """The list of the results that a gradient flows into."""
        return f"[{', '.join(form.format(place) for place in self.variables['seeded'])}]"

    def arguments(self, form: str) -> list[str]:
        """Of the program, with each weight's variable put into `form`."""
        return [form.format(given.name) if given.is_weight else given.name for given in self.inputs]

    def run(self, callee: str) -> Iterator[str]:
        if self.has_first_call:
            yield f"{callee}({first_names(self.fed)})"
        yield f"result = {callee}({names(self.fed)})"

    def attributes(self, owner: str, form: str) -> Iterator[str]:
        """Gives `owner` each weight, put into `form`, under its variable's name."""
        if len(self.weights) <= 2:
            yield from (f"{owner}.{given.name} = {form.format(given.first)}" for given in self.weights)
            return
        pairs = (f"{given.name!r}: {given.first}" for given in self.weights)
        yield from wrapped("for name, tensor in {", pairs, "}.items():")
        yield f"    setattr({owner}, name, {form.format('tensor')})"

    def setup(self, usual: Sequence[str]) -> Sequence[str]:
        """The templates that prepare the process, given those of a worker."""
        return usual

    @abstractmethod
    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        """Sets `result`. Given the variables of the upstream gradients, it need only set `gradients`."""
