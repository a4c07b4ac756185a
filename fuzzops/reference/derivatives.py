"""The tangents and second derivatives of a reference, along a case's direction.

A tangent is a row of the Jacobian times the direction. The row comes from the reference's reverse mode, so
the tangent has a bound in ball arithmetic. Second derivatives are differences of the reference's gradients
or results, in float64. Differences at two lengths of step also show where there is a kink, and so no
derivative to demand.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.directions import directions
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Invalid
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import derivatives as allowances
from fuzzops.reference.expectation import Expectation

# The short step is past what float32 rounds by, so a kernel cannot be on the other side of a kink unseen.
_LONG_STEP, _SHORT_STEP = 2.0**-14, 2.0**-18
# The slopes on the two sides differ by a sixteenth as much at the short step, or at a kink by the same.
_KINK_RATIO = 1 / 8
# Far more than the differences are off by, and far less than a gradient that is no derivative.
_SLOPE_TOLERANCE = 2.0**-12
# Each costs a backward. They go to the elements that differences show to be furthest off.
_ROWS = 3


def is_moderate(case: Case, order: int) -> bool:
    """Whether the powers that a derivative of this order may form of the inputs are in range."""
    for tensor in case.tensors.values():
        if tensor.dtype in FORMATS:
            limit, sizes = allowances.moderate_size(tensor.dtype, order), np.abs(tensor.values)
            if not ((sizes == 0) | ((1 / limit < sizes) & (sizes < limit))).all():
                return False
    return True


class _Differences(NamedTuple):
    """Of one result or gradient. Each pair is toward the direction, and against it."""

    centre: Ball
    long: Array
    short: Array
    """The slopes."""
    radii: Array
    """At the short steps."""
    noise: Array
    """What the reference's own rounding may add to a difference."""

    @property
    def slope(self) -> Array:
        return np.asarray(self.short.mean(0))

    @property
    def tolerance(self) -> Array:
        """How far `slope` may be from the derivative."""
        drift = np.abs(self.long - self.short).max(0)
        return np.asarray(drift + _SLOPE_TOLERANCE * np.abs(self.slope) + self.noise / _SHORT_STEP)

    @property
    def curvature(self) -> tuple[Array, Array]:
        """The second derivative, and how far from it the true one may be on either side."""
        ahead, behind = 2 * (self.long - self.short) / (_LONG_STEP - _SHORT_STEP)
        value = (ahead - behind) / 2
        # The two sides agree where the function is even, as at a crest. The short steps then tell.
        near = (self.short[0] - self.short[1]) / _SHORT_STEP
        truncation = np.maximum(np.abs(near - value) - 4 * self.noise / _SHORT_STEP**2, 0)
        return value, np.abs(ahead + behind) + 2 * truncation + 4 * self.noise / (_SHORT_STEP * _LONG_STEP)

    @property
    def has_none(self) -> Array:
        """Where there is no derivative, or none that these steps can find."""
        long, short = (np.abs(slopes[0] - slopes[1]) for slopes in (self.long, self.short))
        drift = np.abs(self.long.mean(0) - self.slope)
        noise = self.noise / _SHORT_STEP
        is_settled = drift <= _KINK_RATIO * (np.abs(self.slope) + long) + noise
        return np.asarray(~((short <= _KINK_RATIO * long + noise) & is_settled & np.isfinite(noise)))


class Derivatives:
    """Each method gives None where the reference has no derivative."""

    def __init__(
        self, expected: Expectation, reference_kwargs: Mapping[str, Any], breaks_ties: bool = False
    ) -> None:
        self._expected, self._kwargs, self._case = expected, reference_kwargs, expected.case
        self._directions = {name: dtypes.wide(t.values) for name, t in directions(self._case).items()}
        if breaks_ties:
            rng = np.random.default_rng(0)
            self._directions = {n: d * rng.integers(1, 65, d.shape) / 64 for n, d in self._directions.items()}

    @np.errstate(all="ignore")
    def kinks_across_ties(self) -> dict[int, Array]:
        """By result, where it is not smooth once equal elements move apart."""
        apart = Derivatives(self._expected, self._kwargs, breaks_ties=True)
        return {place: found.has_none for place in self._case.seeded if (found := apart._of_result(place))}

    @cached_property
    def _moved(self) -> list[Expectation]:
        """Empty if a step leaves the op's domain."""
        tensors = self._case.tensors
        cases = (
            self._case.changed(
                {
                    name: replace(tensors[name], values=np.asarray(tensors[name].values + step * direction))
                    for name, direction in self._directions.items()
                }
            )
            for step in (_LONG_STEP, -_LONG_STEP, _SHORT_STEP, -_SHORT_STEP)
        )
        try:
            return [Expectation(case, self._kwargs) for case in cases]
        except Invalid:
            return []

    def _differences(self, of: Callable[[Expectation], object]) -> _Differences | None:
        found = [of(expectation) for expectation in (self._expected, *self._moved)]
        balls = [ball for ball in found if isinstance(ball, Ball)]
        if not self._moved or len(balls) < len(found) or len({ball.shape for ball in balls}) > 1:
            return None
        centre, values = balls[0], np.array([ball.value for ball in balls])
        radii = np.array([np.broadcast_to(ball.radius, ball.shape) for ball in balls])
        sides = np.array([1, -1]).reshape(2, *[1] * centre.ndim)
        long, short = (
            sides * (values[start : start + 2] - centre.value) / step
            for start, step in ((1, _LONG_STEP), (3, _SHORT_STEP))
        )
        noise = allowances.of_reference(np.abs(values).max(0), radii.max(0), centre.dtype)
        return _Differences(centre, long, short, radii[3:], noise)

    def _of_result(self, place: int) -> _Differences | None:
        found = self._differences(lambda moved: next(iter((moved.outputs or ())[place:]), None))
        return found if found and found.centre.tracked else None

    @cached_property
    def _is_smooth(self) -> bool:
        """Whether the results have derivatives, and the gradients are those.

        An op may define another gradient, as `padding_idx` and a straight-through estimator do.
        """
        # For each order: the results along the upstream, less the gradients along the direction.
        excess, tolerance, case = np.zeros(2), np.zeros(2), self._case
        for place in case.seeded:
            if differences := self._of_result(place):
                if differences.has_none.any():
                    return False
                result, (curvature, doubt) = differences.centre, differences.curvature
                upstream = case.upstream_tensor(result.shape, result.dtype, place).values
                excess += _along(upstream, differences.slope), _along(upstream, curvature)
                doubts = differences.tolerance, doubt + _SLOPE_TOLERANCE * np.abs(curvature)
                tolerance += [_along(np.abs(upstream), part) for part in doubts]
        for name, differences in self._of_gradients.items():
            if not differences:
                return False
            direction = self._directions[name]
            excess -= _along(direction, differences.centre.value), _along(direction, differences.slope)
            tolerance[1] += _along(np.abs(direction), differences.tolerance)
        return bool((np.abs(excess) <= tolerance).all())

    @cached_property
    def _of_gradients(self) -> dict[str, _Differences | None]:
        def of_input(name: str) -> _Differences | None:
            return self._differences(lambda moved: moved.gradients.get(name))

        return {name: of_input(name) for name in self._expected.gradients}

    def _row(self, place: int, differences: _Differences, element: int) -> tuple[Any, Any]:
        """One element's tangent, and its bound."""
        value: Any = 0
        error, result = 0.0, differences.centre
        terms, tangents, count = 0.0, 0.0, 0
        for unit in (1, 1j) if result.is_complex else (1,):
            upstream = np.zeros(result.shape, result.value.dtype)
            upstream.flat[element] = unit
            for name, row in self._expected.pulled_back(place, Ball(upstream, result.dtype)).items():
                direction = self._directions[name]
                value += unit * _along(direction, row.value)
                error += allowances.of_tangent(row.value, row.radius, direction, row.dtype, result.dtype)
                sizes = np.abs(self._case.tensors[name].values) + _SHORT_STEP * np.abs(direction)
                terms += _along(sizes, np.abs(row.value))
                tangents += _along(np.abs(direction), np.abs(row.value))
                count += int(np.count_nonzero(row.value))
        radius = differences.radii.max(0).flat[element]
        return value, error + allowances.of_narrow_sum(radius, terms, tangents, count, result.dtype)

    def _underflow(self, dtype: str) -> float:
        largest = max(np.abs(direction).max(initial=0) for direction in self._directions.values())
        return allowances.of_underflow(largest, dtype)

    @np.errstate(all="ignore")
    def tangent(self, place: int, claimed: Array) -> Ball | None:
        """Of the result at `place`. It is decided only at the elements where `claimed` is most in doubt."""
        if not (differences := self._of_result(place)):
            return None
        result, estimate, has_none = differences.centre, differences.slope, differences.has_none
        value, error = np.array(estimate), np.full(result.shape, np.inf)
        if claimed.shape == result.shape:
            scale = np.abs(estimate) + result.radius / FORMATS[result.dtype].eps
            doubt = np.abs(claimed - estimate) / (scale + bounds.underflow(result.dtype))
            order = np.argsort(-np.nan_to_num(doubt, nan=np.inf), None, "stable")
            for element in order[~has_none.reshape(-1)[order]][:_ROWS]:
                value.flat[element], error.flat[element] = self._row(place, differences, element)
        # The gradient that an op defines need not be its derivative, and then says nothing of the tangent.
        error = np.where(np.abs(value - estimate) <= differences.tolerance, error, np.inf)
        return _unless_huge(value, error + differences.noise / _SHORT_STEP, result.dtype)

    @np.errstate(all="ignore")
    def of_gradient(self, name: str) -> Ball | None:
        """The derivative of an input's gradient, which is the Hessian times the direction."""
        if not (self._is_smooth and (differences := self._of_gradients.get(name))):
            return None
        gradient, short = differences.centre, differences.short
        error = allowances.of_derivative(
            gradient.value, gradient.radius, short, differences.radii, _SHORT_STEP
        )
        error = error + np.abs(short[0] - short[1]) + differences.noise / _SHORT_STEP
        error = error + np.abs(differences.long.mean(0) - differences.slope) + self._underflow(gradient.dtype)
        return _unless_huge(differences.slope, np.where(differences.has_none, np.inf, error), gradient.dtype)

    @np.errstate(all="ignore")
    def of_result(self, place: int) -> Ball | None:
        """The second derivative of the result at `place`."""
        if not (self._is_smooth and (differences := self._of_result(place))):
            return None
        result, short, (value, doubt) = differences.centre, differences.short, differences.curvature
        error = allowances.of_second_derivative(
            result.value, result.radius, short, value, differences.radii, _SHORT_STEP, result.dtype
        )
        error = error + doubt + self._underflow(result.dtype)
        return _unless_huge(value, np.where(differences.has_none, np.inf, error), result.dtype)


def _along(direction: Array, values: Array) -> float:
    """Their real inner product. What does not move adds nothing, even if it is not finite."""
    return float(np.where(direction == 0, 0, direction.conj() * values).real.sum())


def _unless_huge(value: Array, error: Array, dtype: str) -> Ball:
    return Ball(value, dtype, np.where(allowances.may_overflow(value, error, dtype), np.inf, error))
