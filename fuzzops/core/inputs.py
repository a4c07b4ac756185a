"""The inputs that a kernel states: their shapes, dtypes and values. This loads only the standard library."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from fuzzops.core import axes
from fuzzops.core.axes import Axis, Lengths

Bound = int | float | str
"""A number, or arithmetic on the names of axes."""

MOST_LISTED = 64
"""A longer range of sizes is drawn from, and not run in full."""
ROW = "sizes"
"""The argument that names one of `Inputs.rows`."""


@dataclass(frozen=True)
class Values:
    """What a tensor may hold: any numbers from `low` to `high`, both included."""

    low: Bound
    high: Bound
    is_whole: bool = False
    distinct: bool | Literal["row"] = False
    ignore: int | str | None = None
    """One more value, or the argument that gives it."""
    is_rising: bool = False
    """Then it starts at 0, ends at `high`, and rises by at least `low`."""

    @property
    def expressions(self) -> list[str]:
        return [bound for bound in (self.low, self.high) if isinstance(bound, str)]

    def ends(self, lengths: Lengths) -> tuple[Any, Any]:
        low, high = (
            axes.length(end, lengths) if isinstance(end, str) else end for end in (self.low, self.high)
        )
        return low, high

    def ignored(self, args: Mapping[str, Any]) -> Any:
        return args[self.ignore] if isinstance(self.ignore, str) else self.ignore


def indices(
    size: int | str, *, distinct: bool | Literal["row"] = False, ignore: int | str | None = None
) -> Values:
    """For `values=`: indices into an axis of `size`, such as "V" or "N*P".

    They may be `distinct` throughout, or in each "row". Some may be `ignore`, which may name an argument.
    """
    return Values(0, f"({size})-1", True, distinct, ignore)


def lengths(size: int | str, *, shortest: int = 1) -> Values:
    """For `values=`: lengths of sequences, up to `size`."""
    return Values(shortest, str(size), True)


def offsets(total: int | str, *, shortest: int = 1) -> Values:
    """For `values=`: where packed sequences start, from 0 up to their `total` length, as in `cu_seqlens`."""
    return Values(shortest, str(total), True, is_rising=True)


@dataclass(frozen=True)
class Input:
    name: str
    axes: tuple[Axis, ...]
    dtypes: tuple[str, ...] = ()
    """Empty for the case's own. Inputs with the same choices get the same dtype."""
    values: Values | None = None
    is_optional: bool = False
    takes_minus_infinity: bool = False
    """As logits do, of which some are masked."""

    @property
    def is_selector(self) -> bool:
        return self.dtypes == ("bool",) or bool(self.values and self.values.is_whole)


@dataclass(frozen=True)
class Inputs:
    tensors: tuple[Input, ...] = ()
    sizes: tuple[tuple[str, Sequence[int]], ...] = ()
    args: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    dtypes: tuple[str, ...] = ()
    """Those that a case may have. Empty for all of its op's."""
    rows: tuple[tuple[str, tuple[tuple[str, int], ...]], ...] = ()
    """If the lengths cannot be drawn one by one: each set of them, by its label. The smallest is first."""
    is_moderate: bool = False
    """Whether values keep away from NaN and the ends of float32's range, where formulas differ."""
    has_views: bool = True
    squared: tuple[str, ...] = ()
    """The axes with whose square the work grows, as the length of a sequence in attention."""
    looped: tuple[str, ...] = ()
    """Those along which the reference loops in Python."""

    @cached_property
    def choices(self) -> dict[str, Sequence[int]]:
        return dict(self.sizes)

    @cached_property
    def listed(self) -> dict[str, Sequence[int]]:
        """The sizes of which every one is to be run."""
        return {
            name: sizes for name, sizes in self.sizes if len(sizes) <= MOST_LISTED or type(sizes) is tuple
        }

    @cached_property
    def variadic(self) -> list[str]:
        return list(dict.fromkeys(a.expression for t in self.tensors for a in t.axes if a.is_variadic))

    @cached_property
    def fewest_elements(self) -> int:
        """Of the largest tensor, with every axis at its shortest."""
        ranks = dict.fromkeys(self.variadic, 0)
        least = dict.fromkeys(self.names(ranks), 1) | {name: sizes[0] for name, sizes in self.sizes}
        least |= self.rows[0][1] if self.rows else ()
        shapes = (axes.expanded(tensor.axes, ranks) for tensor in self.tensors)
        with suppress(ArithmeticError):
            return max(
                (math.prod(axes.length(a.expression, least) for a in shape) for shape in shapes), default=0
            )
        return 0

    def names(self, ranks: Mapping[str, int]) -> list[str]:
        """Of the axes, in the order of the shapes. `ranks` has the number of axes for each variadic name."""
        every = (axis for tensor in self.tensors for axis in axes.expanded(tensor.axes, ranks))
        return list(dict.fromkeys(name for axis in every for name in axes.names_in(axis.expression)))

    def given(self, args: Mapping[str, Any]) -> dict[str, int]:
        """The lengths that arguments state."""
        found = {name: args[name] for name, _ in self.args if type(args[name]) is int}
        return found | dict(dict(self.rows).get(args[ROW], ())) if self.rows else found

    def renamed(self, names: Mapping[str, str]) -> "Inputs":
        return replace(
            self,
            tensors=tuple(
                replace(tensor, name=names.get(tensor.name, tensor.name)) for tensor in self.tensors
            ),
            args=tuple((names.get(name, name), choices) for name, choices in self.args),
        )
