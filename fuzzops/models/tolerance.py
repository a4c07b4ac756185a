"""Decides whether two runs of a model agree. There is no reference, so the model's own noise is the measure.

The noise is measured on the plain model, with its weights nudged as well as its inputs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzops.checks.verdict import Status
from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.core.outcome import Fault
from fuzzops.models.executor import ModelExecutor, RunSpec
from fuzzops.models.interface import ModelInterface
from fuzzops.models.service import Nudge, Tensors
from fuzzops.reference import noise

BEST_TO_WORST: tuple[Status, ...] = ("passed", "inconclusive", "failed")
"""The statuses that a run of a model can have."""


class Allowance(NamedTuple):
    nudge: float
    """The relative move of inputs and weights that stands for rounding."""
    floor: float
    """The share of an output's largest value that is always allowed. A move this large finds near-ties."""


# Sums are kept in float32 at every precision, so only float32 needs many roundings' worth.
ALLOWANCES = {
    "float32": Allowance(2.0**-19, 2.0**-15),
    "float16": Allowance(2.0**-10, 2.0**-7),
    "bfloat16": Allowance(2.0**-7, 2.0**-5),
    "quantised": Allowance(2.0**-7, 2.0**-5),
}
_PAIRS = 3
"""Of opposite nudges. One of each pair crosses a tie that is close enough."""
_MARGIN = 4
"""Six runs understate the worst movement."""
_APPROXIMATION = 8 * dtypes.FORMATS["float32"].eps
"""Fast tanh, erf and sigmoid have an absolute error, which is all there is to see in their tails."""


@dataclass(frozen=True)
class Comparison:
    status: Status
    reason: str = ""
    difference: float = 0.0
    """The largest, as a share of its float output's largest value."""


def identical(first: Tensors, second: Tensors) -> bool:
    return first.keys() == second.keys() and all(
        (values.shape, values.dtype) == (second[name].shape, second[name].dtype)
        and values.tobytes() == second[name].tobytes()
        for name, values in first.items()
    )


def _distance(expected: Array, actual: Array | None) -> float:
    """For floats the largest distance. For anything else, such as labels, the number of unequal elements."""
    if actual is None or (actual.shape, actual.dtype.kind) != (expected.shape, expected.dtype.kind):
        return np.inf
    if expected.dtype.kind in "fc":
        return float(noise.distances(expected, actual).max(initial=0))
    return float(noise.unequal(expected, actual).sum())


def _difference(name: str, expected: Array, actual: Array | None, allowed: float) -> str:
    if actual is None:
        return f"{name} is missing"
    if (actual.shape, actual.dtype.kind) != (expected.shape, expected.dtype.kind):
        return f"{name} is {actual.dtype}{list(actual.shape)}, not {expected.dtype}{list(expected.shape)}"
    is_float = expected.dtype.kind in "fc"
    distances = noise.distances(expected, actual) if is_float else noise.unequal(expected, actual)
    worst = np.unravel_index(distances.argmax(), distances.shape)
    count = int((distances > allowed).sum() if is_float else distances.sum())
    beyond = f" by more than {allowed:.2g}" if is_float else ""
    return (
        f"{name}{list(map(int, worst))} is {actual[worst]!s}, not {expected[worst]!s}; "
        f"{count:,} of {expected.size:,} elements differ{beyond}"
    )


class Movements:
    """How far the outputs of the plain model follow a nudge."""

    def __init__(self, executor: ModelExecutor, plain: Mapping[int, Tensors]) -> None:
        self._executor, self._plain = executor, plain
        self._measured: dict[float, dict[tuple[int, str], float]] = {}

    def _measure(self, size: float) -> dict[tuple[int, str], float]:
        moved = {(sample, name): 0.0 for sample, outputs in self._plain.items() for name in outputs}
        for nudge in (Nudge(sign * size, seed) for seed in range(_PAIRS) for sign in (1, -1)):
            spec = RunSpec(self._executor.model.engine.plain, list(self._plain), nudge=nudge)
            inferences = self._executor.run(spec).inferences
            results = {sample: result for sample, result, _ in inferences if not isinstance(result, Fault)}
            for sample, name in moved:
                distance = _distance(self._plain[sample][name], results.get(sample, {}).get(name))
                moved[sample, name] = max(moved[sample, name], distance)
        return moved

    def of(self, size: float, sample: int, name: str) -> float:
        """Measuring loads the model six times, so it waits until a difference calls for it."""
        if size not in self._measured:
            self._measured[size] = self._measure(size)
        return self._measured[size].get((sample, name), np.inf)


class NoiseTolerance:
    def __init__(self, interface: ModelInterface, movement: Callable[[float, int, str], float]) -> None:
        """`movement` is as `Movements.of`."""
        self._allowance = ALLOWANCES[interface.precision]
        self._random_ops, self._movement = interface.random_ops, movement

    def _output(
        self, sample: int, name: str, expected: Array, actual: Array | None, is_rerun: bool
    ) -> Comparison:
        nudge, floor = self._allowance
        is_float, distance = expected.dtype.kind in "fc", _distance(expected, actual)
        scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0)) if is_float else 0.0
        share = distance / scale if scale and distance < np.inf else 0.0
        is_finite = not is_float or np.isfinite(expected).all()
        if is_float and expected.size and np.isnan(expected).all():
            return Comparison("inconclusive", f"{name} is all NaN")
        if distance <= floor * scale:
            return Comparison("passed", difference=share)
        if self._random_ops:
            return Comparison(
                "inconclusive", f"the model draws random numbers in {', '.join(self._random_ops)}"
            )
        if is_rerun:
            # The tolerance would measure the very unsteadiness that it is to judge.
            return Comparison("failed", _difference(name, expected, actual, floor * scale), share)
        if not is_finite and distance == np.inf:
            return Comparison("inconclusive", f"{name} holds NaN or Inf")
        allowed = floor * scale + _MARGIN * self._movement(nudge, sample, name)
        if distance <= allowed <= noise.LARGEST_SHARE * scale:
            return Comparison("passed", difference=share)
        if is_float and distance <= _APPROXIMATION:
            return Comparison("inconclusive", f"{name} is too close to zero")
        if distance <= allowed or distance <= self._movement(floor, sample, name):
            return Comparison("inconclusive", f"rounding alone moves {name} as far, as at a near-tie")
        return Comparison("failed", _difference(name, expected, actual, allowed), share)

    def judge(self, sample: int, expected: Tensors, actual: Tensors, is_rerun: bool) -> Comparison:
        """A rerun does the same arithmetic as `expected` did, so it gets the floor and no more."""
        return _worst(
            [
                self._output(sample, name, values, actual.get(name), is_rerun)
                for name, values in expected.items()
            ]
        )


def _worst(comparisons: Sequence[Comparison]) -> Comparison:
    nothing = Comparison("inconclusive", "the model gives no output")
    worst = max(comparisons, key=lambda comparison: BEST_TO_WORST.index(comparison.status), default=nothing)
    return Comparison(
        worst.status, worst.reason, max((comparison.difference for comparison in comparisons), default=0.0)
    )
