"""The structures of a kernel that states its inputs. Each size that it lists comes first, once."""

from collections.abc import Collection
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core import catalogue
from fuzzops.core.inputs import ROW
from fuzzops.core.limits import STEERING, Limits
from fuzzops.core.op import Op
from fuzzops.generate.drawing import draw_many
from fuzzops.generate.structures import Structure, Structures

_BATCH = 12
# A listed size is tried so often before it is given up: the other lengths may not go with it.
_ATTEMPTS = 12
# Structures that cannot be made in a row, after which the run ends.
_MOST_MISFITS = 2000
# A larger structure is kept with a chance in proportion, or those would take all the time.
_USUAL_ELEMENTS, _LEAST_CHANCE = 2**14, 0.1


def _elements(structure: Structure) -> int:
    return sum(int(np.prod(value.shape)) for value in structure.values() if hasattr(value, "fill"))


class StatedStructures(Structures):
    def __init__(self, op: Op, allowed: Collection[str], rng: np.random.Generator, limits: Limits) -> None:
        super().__init__(op, allowed, rng, limits)
        assert limits.inputs
        self._limits, self._inputs = limits, limits.inputs
        rows = [(ROW, label) for label, _ in self._inputs.rows[-1:]]
        listed = sorted(
            ((name, n) for name, sizes in self._inputs.listed.items() for n in sizes), key=lambda p: p[1]
        )
        self._listed: list[tuple[str, Any]] = [pair for pair in (*listed, *rows) for _ in range(_ATTEMPTS)]
        self._drawn_ahead: list[Structure | None] = []

    def _draw(self, count: int, wanted: tuple[str, Any] | None) -> list[Structure | None]:
        def draw_one(draw: st.DrawFn) -> Structure | None:
            # The plainest dtype has the narrowest bound.
            dtype = self.dtypes[0] if wanted else draw(self._some_dtype)
            structure: Structure | None = draw(catalogue.grammar().stated(self._inputs, dtype, wanted))
            return structure

        token = STEERING.set(self._limits)
        try:
            return draw_many(draw_one, count, int(self._rng.integers(2**63)))
        finally:
            STEERING.reset(token)

    def _stated(self) -> Structure:
        for _ in range(_MOST_MISFITS):
            self.wanted = self._listed.pop(0) if self._listed else None
            if self.wanted:
                structure = next(iter(self._draw(1, self.wanted)), None)
            else:
                self._drawn_ahead = self._drawn_ahead or self._draw(_BATCH, None) or [None]
                structure = self._drawn_ahead.pop()
            if structure and (
                self.wanted
                or self._rng.random() < max(_USUAL_ELEMENTS / max(_elements(structure), 1), _LEAST_CHANCE)
            ):
                return structure
        raise ValueError(f"no call of {self._op.name} fits its shapes, sizes and values")

    def take(self, wanted: int) -> Structure:
        """With `like=`, the op's own strategy draws the arguments that the kernel leaves open."""
        stated = self._stated() if self._inputs.tensors or self._inputs.args else {}
        if self._op.is_traced:
            return stated
        structure = super().take(wanted)
        if self._inputs.tensors:
            first = stated[self._inputs.tensors[0].name]
            structure = {
                name: self._op.parameters[name].default if hasattr(value, "fill") else value
                for name, value in structure.items()
            }
            structure |= {self._op.row_shape: first.shape[-1:]} if self._op.row_shape else {}
        return structure | stated

    def note(self, fitted: bool) -> None:
        super().note(fitted)
        if fitted:
            # An axis with only one size has had it now.
            lone = {name for name, sizes in self._inputs.listed.items() if len(sizes) == 1}
            self._listed = [pair for pair in self._listed if pair != self.wanted and pair[0] not in lone]
