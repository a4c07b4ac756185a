"""How far a pass may move an output of `check_pass`: by a floor, or by the noise that was measured.

Both programs can be run on the same nudged inputs, which tells rounding from a mistake. A difference that
is due to rounding changes its sign from run to run. A wrong constant keeps its sign, and a wrong choice at
a tie goes away.

A nudge is too small to change how a small term rounds when it is added to one a thousand times as large.
If the large one is then subtracted again, the error keeps its sign and counts as a mistake.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Tensor
from fuzzops.reference import noise
from fuzzops.reference.bounds.opaque import MOVEMENT_FACTOR

Outputs = Sequence[Tensor]
Rerun = Callable[[Sequence[Tensor]], tuple[Outputs, Outputs]]
"""Gives the outputs for other inputs and weights, before the passes and after them."""

FLOORS = {"float64": 2.0**-36, "float32": 2.0**-16, "float16": 2.0**-7, "bfloat16": 2.0**-5} | {
    name: 1.5 * dtypes.FORMATS[name].eps for name in dtypes.FLOAT8
}
"""The share of an element's size that is always allowed. A literal or a fast `exp` is off by the
same in every run, so its error cannot be measured. The halves sum in float32, and need few roundings."""

_RUNS = 32
"""Enough for normal noise to show both its signs, in all but about one element of a million."""
_LARGEST_NUDGE = 2.0**-6
"""Run n nudges by n roundings, so that no two round alike. Beyond this the inputs are no longer nearby."""


def _sizes(values: Array) -> Array:
    """A sum that cancels keeps the error of its terms, whose size shows in the other elements."""
    sizes = np.where(np.isfinite(values), np.abs(dtypes.wide(values)), 0.0)
    return np.asarray(sizes + (np.median(sizes[sizes > 0]) if sizes.any() else 0.0))


def _layout(outputs: Outputs) -> list[tuple[str, tuple[int, ...]]]:
    return [(output.dtype, output.shape) for output in outputs]


class _Noise:
    """Of one output. An element that is not finite in a run learns nothing from that run."""

    def __init__(self, original: Tensor) -> None:
        self._original = original.values
        self._movement = np.zeros(original.shape)
        # Of the real and the imaginary part of what the passes change.
        self._above, self._below = np.zeros((2, 2, *original.shape))

    @np.errstate(all="ignore")
    def add(self, before: Array, after: Array, roundings: float) -> None:
        change, moved = dtypes.wide(after) - before, noise.distances(self._original, before) / roundings
        is_known = np.isfinite(change) & np.isfinite(moved)
        parts = np.where(is_known, [change.real, change.imag], 0.0)
        self._above, self._below = np.maximum(self._above, parts), np.maximum(self._below, -parts)
        self._movement = np.maximum(self._movement, np.where(is_known, moved, 0.0))

    def allowed(self) -> Array:
        """Noise that the original program does not have is the fault of an unstable rewrite."""
        both_ways = np.minimum(self._above, self._below).max(axis=0)
        return np.asarray(MOVEMENT_FACTOR * np.minimum(both_ways, self._movement))


class PassTolerance:
    def __init__(
        self, inputs: Callable[[], Sequence[Tensor]], before: Outputs, rerun: Rerun, stated: float | None
    ) -> None:
        """A tolerance that the user has `stated` takes the floor's place, and then nothing is measured."""
        self._inputs, self._before, self._rerun, self._stated = inputs, before, rerun, stated

    def _repeatable_inputs(self) -> Sequence[Tensor]:
        """Empty unless they give the same outputs again: random numbers are not rounding noise."""
        # NumPy cannot hold every tensor, such as a sparse or a quantised one.
        with suppress(Exception):
            again = self._rerun(inputs := self._inputs())[0]
            if _layout(again) == _layout(self._before) and not any(
                noise.unequal(first.values, second.values).any()
                for first, second in zip(self._before, again, strict=True)
            ):
                return inputs
        return ()

    def _nudged_runs(self) -> Iterator[tuple[Outputs, Outputs, float]]:
        """Each with the roundings by which its inputs were moved."""
        inputs, random = self._repeatable_inputs(), np.random.default_rng(0)
        eps = {
            tensor: dtypes.FORMATS[tensor.dtype].eps for tensor in inputs if tensor.dtype in dtypes.FORMATS
        }
        if not eps:
            return
        most = max(int(_LARGEST_NUDGE / max(eps.values())), 1)
        for run in range(_RUNS):
            roundings = 1 + run % most
            moved = {
                tensor: noise.nudged_fractions(tensor.values, roundings * rounding, random)
                for tensor, rounding in eps.items()
            }
            nearby = [
                Tensor(tensor.dtype, dtypes.convert(moved.get(tensor, tensor.values), tensor.dtype))
                for tensor in inputs
            ]
            # A nudge may leave the program's domain, or change a shape that depends on the values.
            with suppress(Exception):
                before, after = self._rerun(nearby)
                if _layout(before) == _layout(after) == _layout(self._before):
                    yield before, after, roundings

    @cached_property
    def _noise(self) -> dict[int, _Noise]:
        """By output. Measuring takes many runs, so it waits until a difference calls for it."""
        found = {
            number: _Noise(output)
            for number, output in enumerate(self._before)
            if output.dtype in dtypes.FORMATS
        }
        for before, after, roundings in self._nudged_runs():
            for number, measured in found.items():
                measured.add(before[number].values, after[number].values, roundings)
        return found

    def wrong(self, number: int, after: Tensor) -> Array:
        """Where the output at `number`, which has kept its dtype and shape, has moved too far."""
        before = self._before[number]
        if before.dtype not in dtypes.FORMATS:
            return noise.unequal(before.values, after.values)
        distances, sizes = noise.distances(before.values, after.values), _sizes(before.values)
        if self._stated is not None:
            return np.asarray(distances > self._stated * sizes)
        wrong = distances > FLOORS[dtypes.PARTS.get(before.dtype, before.dtype)] * sizes
        if wrong.any():
            wrong &= distances > np.minimum(self._noise[number].allowed(), noise.LARGEST_SHARE * sizes)
        return np.asarray(wrong)
