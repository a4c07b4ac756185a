"""An op's structures: the dtypes, shapes, layouts and other arguments of a case, without its elements."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core import dtypes
from fuzzops.core.limits import STEERING, UNLIMITED, Limits
from fuzzops.core.op import REQUIRED, Op
from fuzzops.core.tensor import Tensor
from fuzzops.generate.drawing import draw_many

Structure = dict[str, Any]

# Structures are drawn ahead in batches. Starting one costs as much as so many structures.
_BATCH_COST = 10
# Beyond this, a longer batch saves little and every op holds more memory.
_LONGEST_BATCH = 96
# Within a kernel's limits the steering is chosen for each batch, and earns longer ones as it fits.
_SHORTEST_STEERED_BATCH, _LONGEST_STEERED_BATCH = 6, 24
# An example costs as much as a structure. So many of the catalogue's are within its limit on choices.
_CATALOGUE_PER_EXAMPLE = 48
# Hypothesis gives up on a batch after some hundred rejections. After so many batches, so does the run.
_MOST_EMPTY_BATCHES = 10
# A strategy may draw a shape and add axes to it, as the two of a matrix to a batch.
_MOST_ADDED_AXES = 2
# Until it has been tried, any steering but the kernel's own ranks counts as fitting once in so many.
_DOUBTED_TRIES = 4


@dataclass
class _Steering:
    """Limits for the strategies to keep to, and how many of its structures have fitted the kernel's."""

    limits: Limits
    tried: int
    fitted: int = 1


def _steerings(limits: Limits) -> list[_Steering]:
    """With the stated ranks, with lower ones, and with any."""
    lowered = (
        tuple(rank - added for rank in limits.ranks if rank >= added) for added in range(_MOST_ADDED_AXES + 1)
    )
    return [
        _Steering(replace(limits, ranks=ranks), tried=1 if ranks == limits.ranks else _DOUBTED_TRIES)
        for ranks in dict.fromkeys([*lowered, ()])
    ]


def _plain(value: Any) -> Any:
    """What a user's strategy draws, in the types that a case holds."""
    if isinstance(value, np.ndarray):
        value = Tensor(value.dtype.name, np.array(value, order="C"))
    if isinstance(value, Tensor):
        return replace(value, requires_grad=value.dtype in dtypes.FORMATS)
    if isinstance(value, (tuple, list)):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _checked(op: Op, drawn: Any) -> Structure:
    required = {name for name, parameter in op.parameters.items() if parameter.default is REQUIRED}
    if not (isinstance(drawn, dict) and required <= drawn.keys() <= op.parameters.keys()):
        shown = f"one of {', '.join(map(str, drawn))}" if isinstance(drawn, dict) else type(drawn).__name__
        raise TypeError(f"the strategy must give a dict of the arguments of {op.heading}, not {shown}")
    return {name: _plain(value) for name, value in drawn.items()}


class Structures:
    """An endless, seeded supply of one op's structures, steered toward a kernel's limits."""

    def __init__(self, op: Op, allowed: Collection[str], rng: np.random.Generator, limits: Limits) -> None:
        self._op, self._rng, self._is_limited = op, rng, limits != UNLIMITED
        self.dtypes = [name for name in op.dtypes if name in allowed and name in (limits.dtypes or allowed)]
        """With none there is no structure to take."""
        weights = dtypes.WEIGHTS | dict.fromkeys(op.favours, max(dtypes.WEIGHTS.values()))
        self._some_dtype = st.sampled_from([name for name in self.dtypes for _ in range(weights[name])])
        self._arguments = cache(lambda dtype: op.arguments(dtype))
        self._steerings = _steerings(limits)
        self._steering = self._steerings[0]
        self._batch: list[Structure] = []
        self._drawn = 0
        self.wanted: tuple[str, Any] | None = None
        """The axis and the listed size that the last structure was made for, if it was."""

    def take(self, wanted: int) -> Structure:
        """The next one. `wanted` is how many the caller expects to take, this one included."""
        for _ in range(_MOST_EMPTY_BATCHES):
            self._batch = self._batch or self._draw_batch(wanted)
            if self._batch:
                structure = self._batch.pop()
                return self._op.completed(structure if self._op.in_balls else _checked(self._op, structure))
        raise ValueError(f"the strategy of {self._op.name} rejects all that it draws: see its filters")

    def note(self, fitted: bool) -> None:
        """Whether the last structure could be brought within the limits."""
        self._steering.tried += 1
        self._steering.fitted += fitted

    def _draw_one(self, draw: st.DrawFn) -> Structure:
        structure: Structure = draw(self._arguments(draw(self._some_dtype)))
        return structure

    def _choose_steering(self) -> _Steering:
        """Each as often as the square of its share that fits, so that the best has most of the batches."""
        if len(self._steerings) == 1:
            return self._steerings[0]
        weights = np.array([steering.fitted / steering.tried for steering in self._steerings]) ** 2
        return self._steerings[self._rng.choice(len(weights), p=weights / weights.sum())]

    def _draw_batch(self, wanted: int) -> list[Structure]:
        self._steering = self._choose_steering()
        if self._is_limited:
            count = min(max(self._steering.fitted, _SHORTEST_STEERED_BATCH), _LONGEST_STEERED_BATCH)
        else:
            # This length balances the cost of the starts against the half of the last batch that is wasted.
            balanced = math.isqrt(2 * _BATCH_COST * (self._drawn + wanted))
            count = max(min(balanced, _LONGEST_BATCH), wanted)
        self._drawn += count
        # A user's strategy may draw whole arrays, or share values within an example.
        per_example = _CATALOGUE_PER_EXAMPLE if self._op.in_balls else 1
        token = STEERING.set(self._steering.limits)
        try:
            return draw_many(self._draw_one, count, int(self._rng.integers(2**63)), per_example)
        finally:
            STEERING.reset(token)
