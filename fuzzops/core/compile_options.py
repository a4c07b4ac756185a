"""How a case is handed to a mode: its weights, its dynamic axes, its options, and a number that changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Dimension(NamedTuple):
    """Axes that have one length, which the program must not count on."""

    axes: tuple[tuple[str, int], ...]
    """Each is a tensor's name and an axis."""
    first: int
    """The length that the program is built with, and first run on."""


class Choice(NamedTuple):
    """An option that is not at its default."""

    option: str
    value: Any
    tensor: str = ""


class Number(NamedTuple):
    """An input of the program that is no tensor: see `changing_number.py`."""

    values: tuple[float, ...]
    """One for each call of the program. The case is the last."""
    arguments: tuple[str, ...]
    """It stands for each argument that has one of these names and the last value."""
    is_item: bool = False
    """Whether it is given as a 0-d tensor, from which the program reads it."""


@dataclass(frozen=True)
class CompileOptions:
    stored: tuple[str, ...] = ()
    dynamic: tuple[Dimension, ...] = ()
    choices: tuple[Choice, ...] = ()
    number: Number | None = None

    def __bool__(self) -> bool:
        return bool(self.stored or self.dynamic or self.choices or self.number)

    def option(self, name: str, default: Any, tensor: str = "") -> Any:
        return next((c.value for c in self.choices if (c.option, c.tensor) == (name, tensor)), default)

    def renamed(self, names: Mapping[str, str]) -> CompileOptions:
        """What is said of the tensors in `names`, under their new names."""
        if not self:
            return self
        dimensions = (
            Dimension(
                tuple((names[name], axis) for name, axis in dimension.axes if name in names), dimension.first
            )
            for dimension in self.dynamic
        )
        return CompileOptions(
            tuple(names[name] for name in self.stored if name in names),
            tuple(dimension for dimension in dimensions if dimension.axes),
            tuple(
                choice._replace(tensor=names.get(choice.tensor, ""))
                for choice in self.choices
                if not choice.tensor or choice.tensor in names
            ),
            self.number,
        )


NO_COMPILE_OPTIONS = CompileOptions()
