"""Calls within the inputs that a kernel states, with lengths on both sides of the edges of tiles."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core import axes
from fuzzops.core.conformance import Sizes
from fuzzops.core.dtypes import FORMATS, RANGES
from fuzzops.core.inputs import ROW, Input, Inputs
from fuzzops.core.limits import STEERING
from fuzzops.core.tensor import MAX_ELEMENTS, Shape

from ._choices import between, composed, one_in, pick, shuffled, weighted
from ._layouts import Layout, draw_layout
from ._shapes import LONGEST, sizes
from ._stated_values import Bounded, Moderate, Offsets
from ._steering import LONGEST_STRETCHED
from ._tensors import Values

# The product of all lengths: mostly small, for many cases, and at times enough for several tiles.
_MOST_WORK = 2**20
_WORK = weighted({2**11: 6, 2**14: 8, 2**17: 3, _MOST_WORK: 1})
# In Triton's interpreter each row takes milliseconds, whatever its length.
_INTERPRETED_ROWS = weighted({3: 12, 8: 4, 80: 1})
_LONGEST_LOOP = 65
_EDGES = [
    tile + step
    for tile in (8, 16, 16, 32, 32, 64, 64, 128, 128, 256, 512, 1024, 2048, 4096)
    for step in (-1, 0, 1)
]
_VARIADIC_RANKS = weighted({1: 4, 2: 4, 3: 1, 0: 1})
_ATTEMPTS = 8


def _recipe(
    inputs: Inputs, stated: Input, dtype: str, shape: Shape, layout: Layout, given: Mapping[str, Any]
) -> Any:
    """None if no values fit. `given` has the lengths and the arguments."""
    if not (values := stated.values):
        if inputs.is_moderate and dtype in FORMATS:
            return Moderate(dtype, shape, layout, stated.takes_minus_infinity)
        if inputs.is_moderate and dtype != "bool":
            return Bounded(dtype, shape, layout, *RANGES[dtype])
        return Values(dtype, shape, layout)
    low, high = values.ends(given)
    if dtype in RANGES:
        low, high = max(low, RANGES[dtype][0]), min(high, RANGES[dtype][1])
    if values.is_rising:
        fits = shape and shape[-1] > 1 and (shape[-1] - 1) * low <= high
        return Offsets(dtype, shape, layout, low, high) if fits else None
    apart = 0 if not values.distinct else math.prod(shape[-1:] if values.distinct == "row" else shape)
    if low > high or apart > high - low + 1:
        return None
    return Bounded(dtype, shape, layout, low, high, apart, values.ignored(given))


def _shapes(inputs: Inputs, lengths: Sizes) -> dict[str, Shape] | None:
    with suppress(ArithmeticError):
        shapes = {tensor.name: lengths.shape_of(tensor) for tensor in inputs.tensors}
        if all(min(shape, default=0) >= 0 and math.prod(shape) <= MAX_ELEMENTS for shape in shapes.values()):
            return shapes
    return None


@np.errstate(all="ignore")
def example(inputs: Inputs, dtype: str, fixed: Mapping[str, Any]) -> dict[str, Any] | None:
    """A plain call. `fixed` has a length for each axis, and may have arguments. None if nothing fits."""
    args = {
        name: fixed.get(name) if fixed.get(name, ...) in choices else choices[0]
        for name, choices in inputs.args
    }
    lengths = Sizes({**fixed, **inputs.given(args)}, dict.fromkeys(inputs.variadic, 1))
    if not (shapes := _shapes(inputs, lengths)):
        return None
    rng, tensors = np.random.default_rng(0), {}
    for tensor in inputs.tensors:
        own = dtype if tensor.dtypes in ((), inputs.dtypes) else tensor.dtypes[0]
        if not (
            recipe := _recipe(inputs, tensor, own, shapes[tensor.name], Layout(), {**lengths.lengths, **args})
        ):
            return None
        tensors[tensor.name] = recipe.fill(rng, 0.0).untracked()
    return tensors | args


@dataclass
class _Lengths:
    """Those of one call, as they are drawn."""

    draw: st.DrawFn
    inputs: Inputs
    ranks: dict[str, int]
    found: dict[str, int]

    def _longest(self, name: str) -> int:
        limits, rows = STEERING.get(), Sizes({}, self.ranks).axes_of(self.inputs.tensors[0])[:-1]
        is_looped = name in self.inputs.looped or (
            limits.is_interpreted and any(name in axes.names_in(axis.expression) for axis in rows)
        )
        return min(limits.max_size or LONGEST, _LONGEST_LOOP if is_looped else LONGEST_STRETCHED)

    def usual(self, name: str) -> int:
        if name in self.inputs.listed:
            return pick(self.draw, self.inputs.listed[name])
        return self._within(name, self.draw(sizes(min_size=1, max_size=min(self._longest(name), LONGEST))))

    def at_an_edge(self, name: str) -> int:
        if name in self.inputs.listed:
            return self.usual(name)
        longest = self.inputs.choices[name][-1] if name in self.inputs.choices else self._longest(name)
        stretched = [2**power + step for power in range(13, 19) for step in (-1, 0, 1)]
        edges = [edge for edge in (*_EDGES, *stretched) if edge <= longest]
        return self._within(name, pick(self.draw, [*edges, longest]))

    def _within(self, name: str, length: int) -> int:
        """The nearest of a range."""
        if not (choices := self.inputs.choices.get(name)):
            return length
        return choices[min(max((length - choices[0]) // (choices[1] - choices[0]), 0), len(choices) - 1)]

    def shorter(self, name: str) -> int:
        length = self.found[name]
        if name in self.inputs.listed:
            return pick(self.draw, [size for size in self.inputs.listed[name] if size < length] or [length])
        return self._within(name, self.draw(between(1, max(min(length - 1, 7), 1))))

    def work(self) -> int:
        """A shape may also have numbers in it."""
        sizes, squared = Sizes(self.found, self.ranks), self.inputs.squared
        varying = (t for t in self.inputs.tensors if any(axes.names_in(axis.expression) for axis in t.axes))
        largest = max(math.prod(sizes.shape_of(tensor)) for tensor in varying)
        return max(largest, math.prod(max(n, 1) ** (1 + (name in squared)) for name, n in self.found.items()))

    def rows(self) -> int:
        shapes = (Sizes(self.found, self.ranks).shape_of(tensor) for tensor in self.inputs.tensors)
        return math.prod(next(shapes)[:-1])

    def _is_bearable(self, most_rows: float) -> bool:
        return self.work() <= _MOST_WORK and self.rows() <= most_rows

    def fit(self, free: Sequence[str]) -> None:
        """Shortens the `free` axes, in any order, until the case is as small as was drawn."""
        most_work = self.draw(_WORK)
        most_rows = self.draw(_INTERPRETED_ROWS) if STEERING.get().is_interpreted else math.inf
        for attempt in range(_ATTEMPTS):
            for name in shuffled(self.draw, free):
                if self.work() <= most_work and self.rows() <= most_rows:
                    return
                # Two or three rows show more than one does, so they are the last to go.
                is_spared = self.found[name] <= 3 and (
                    attempt < _ATTEMPTS - 1 or self._is_bearable(most_rows)
                )
                self.found[name] = self.found[name] if is_spared else self.shorter(name)


def _lengths(
    draw: st.DrawFn, inputs: Inputs, args: Mapping[str, Any], wanted: tuple[str, int] | None
) -> Sizes:
    ranks = {name: draw(_VARIADIC_RANKS) for name in inputs.variadic}
    given = inputs.given(args)
    if inputs.rows or not (free := [name for name in inputs.names(ranks) if name not in given]):
        return Sizes(given, ranks)
    lengths = _Lengths(
        draw, inputs, ranks, {name: given[name] for name in inputs.names(ranks) if name in given}
    )
    lengths.found |= {name: lengths.usual(name) for name in free}
    if not wanted and not draw(one_in(3)):
        wanted = (name := pick(draw, free)), lengths.at_an_edge(name)
    if wanted:
        lengths.found[wanted[0]] = wanted[1]
    with suppress(ArithmeticError):
        lengths.fit([name for name in free if not wanted or name != wanted[0]])
    return Sizes(given | lengths.found, ranks)


@composed
def calls(
    draw: st.DrawFn, inputs: Inputs, dtype: str, wanted: tuple[str, Any] | None
) -> dict[str, Any] | None:
    """The arguments, with a recipe for each tensor. None if nothing fits. An axis has its `wanted` length."""
    args = {name: pick(draw, choices) for name, choices in inputs.args}
    if inputs.rows:
        # The smaller ones are cheaper, and come more often.
        labels = [label for label, _ in inputs.rows]
        args[ROW] = wanted[1] if wanted else labels[min(draw(between(0, len(labels) - 1)) for _ in range(2))]
    lengths = _lengths(draw, inputs, args, wanted)
    if not (shapes := _shapes(inputs, lengths)):
        return None
    chosen, recipes, limits = {(): dtype, inputs.dtypes: dtype}, dict[str, Any](), STEERING.get()
    for tensor in inputs.tensors:
        if tensor.is_optional and draw(one_in(3)):
            recipes[tensor.name] = None
            continue
        own = chosen.setdefault(tensor.dtypes, pick(draw, tensor.dtypes or (dtype,)))
        pairs = zip(lengths.axes_of(tensor), shapes[tensor.name], strict=True)
        shape = tuple(1 if axis.may_be_one and draw(one_in(2)) else length for axis, length in pairs)
        may_overlap = not tensor.values and tensor.name not in (*limits.writes, *limits.clobbers)
        has_views = inputs.has_views and math.prod(shape) * 4 <= MAX_ELEMENTS
        layout = draw_layout(draw, shape, may_overlap) if has_views else Layout()
        recipes[tensor.name] = _recipe(inputs, tensor, own, shape, layout, {**lengths.lengths, **args})
        if recipes[tensor.name] is None:
            return None
    return recipes | args
