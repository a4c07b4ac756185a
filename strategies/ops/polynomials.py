"""The classical orthogonal polynomials, by their recurrences."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, NUMBERS, Array
from fuzzops.core.op import Op, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.special import RECURRENCE_ULPS

from .._choices import composed, one_in, weighted
from .._tensors import Values
from .elementary import within_one
from .formulas import detached
from .operands import Arguments
from .pairs import Pairs, restricted
from .pointwise import Map
from .promotion import Operand

Step = Callable[[int], tuple[float, float, float, float]]
"""From k to the a, b, c and d of `d * p[k + 1] = (a * x + b) * p[k] - c * p[k - 1]`, where p[0] is 1."""

_HIGHEST_DEGREE = 127
"""Every dtype holds the degrees up to it."""
_PAIRS = Pairs(NUMBERS, "either", floating=True)


@dataclass(frozen=True)
class _Polynomial:
    name: str
    step: Step
    divisor: Map | None = None
    """Chebyshev's are also a sine or cosine of a multiple of an angle, over this function of the angle."""
    is_shifted: bool = False
    """Whether it is taken at `2 * x - 1`."""

    def _coefficients(self, k: int) -> tuple[float, float, float, float]:
        a, b, c, d = self.step(k)
        return (2 * a, b - a, c, d) if self.is_shifted else (a, b, c, d)

    def _evaluated(self, x: Ball, n: Array) -> tuple[Ball, Array]:
        """The values and slopes. A second pass, downward, finds how much of each step's error arrives."""
        shape, degree = np.broadcast_shapes(x.shape, n.shape), int(n.max(initial=0))
        before, value = np.zeros(shape), np.ones(shape, x.value.dtype)
        steps, may_overflow = [], np.zeros(shape, bool)
        for k in range(degree):
            a, b, c, d = self._coefficients(k)
            size = np.where(
                k < n, (abs(a) * np.abs(x.value) + abs(b)) * np.abs(value) + c * np.abs(before), 0
            )
            steps.append((size / d, np.where(k < n, a * value / d, 0)))
            may_overflow |= size > FORMATS[x.dtype].max
            before, value = value, np.where(k < n, ((a * x.value + b) * value - c * before) / d, value)
        weight = carried = error = slope = np.zeros(shape)
        for k, (size, rate) in reversed(list(enumerate(steps))):
            a, b, c, d = self._coefficients(k)
            weight = np.where(k < n - 1, weight, k == n - 1)
            own = RECURRENCE_ULPS * FORMATS[x.dtype].eps * size + bounds.underflow(x.dtype)
            error = error + np.abs(weight) * (own + 2 * np.abs(rate) * x.radius)
            slope = slope + weight * rate
            weight, carried = weight * (a * x.value + b) / d - carried, weight * c / d
        error = np.where(np.isnan(x.value), 0, error + self._of_angle(x, n, value))
        return Ball(value, x.dtype, error).undecided(may_overflow | np.isnan(error)), slope

    def _of_angle(self, x: Ball, n: Array, value: Array) -> Array | float:
        if self.divisor is None:
            return 0.0
        cosine = 2 * x.value - 1 if self.is_shifted else x.value
        angle = np.arccos(cosine)
        size = (n + 1 + np.abs(value)) * angle / self.divisor(angle)
        return np.where((n > 1) & (np.abs(cosine) < 1), bounds.close(size, x.dtype), 0)

    def __call__(self, x: Operand, n: Operand, *, has_gradient: bool = True) -> Ball:
        point, degree = _PAIRS.balls(x, n)
        is_degree = (degree.value >= 0) & (degree.value <= _HIGHEST_DEGREE) & (degree.value % 1 == 0)
        require(is_degree.all(), f"the degree must be a whole number from 0 to {_HIGHEST_DEGREE}")
        result, slope = self._evaluated(detached(point), degree.value)

        def pullback(g: Ball) -> Ball:
            # By Markov's inequality, a slope is up to the degree's square times as large as the values.
            error = 2 * degree.value**2 * result.radius + bounds.close(slope, g.dtype) * degree.value
            return point.gathered(g * Ball(slope, g.dtype, error).undecided(~np.isfinite(point.value)))

        return detached(result).derived((point, pullback)) if has_gradient else result

    def op(self) -> Op:
        def arguments(dtype: str) -> st.SearchStrategy[Arguments]:
            return _arguments(dtype, self.is_shifted)

        return Op(self.name, "polynomial", arguments, self.__call__, NUMBERS, broadcasts=True)


@composed
def _arguments(draw: st.DrawFn, dtype: str, is_shifted: bool) -> Arguments:
    drawn = _PAIRS.draw(draw, dtype)
    count = draw(weighted({4: 2, 12: 5, 40: 2, _HIGHEST_DEGREE + 1: 1}))

    def degrees(values: Array) -> Array:
        return np.asarray(
            np.nan_to_num(np.abs(values.astype(np.float64)) * (count + 1) // 3, posinf=0) % count
        )

    drawn = restricted(drawn, "other", degrees)
    if dtype in FORMATS and not draw(one_in(3)):
        drawn = restricted(drawn, "x", lambda a: np.abs(within_one(a)) if is_shifted else within_one(a))
    n = drawn["other"]
    return {"x": drawn["x"], "n": replace(n, differentiable=False) if isinstance(n, Values) else n}


def _chebyshev(kind: str, a: float, b: float, divisor: Map) -> tuple[_Polynomial, _Polynomial]:
    """The kinds differ only in their first degree, `a * x + b`."""
    plain = _Polynomial(
        f"chebyshev_polynomial_{kind}", lambda k: (2, 0, 1, 1) if k else (a, b, 0, 1), divisor
    )
    return plain, replace(plain, name=f"shifted_{plain.name}", is_shifted=True)


_POLYNOMIALS = (
    *_chebyshev("t", 1, 0, np.ones_like),
    *_chebyshev("u", 2, 0, np.sin),
    *_chebyshev("v", 2, -1, lambda angle: np.cos(angle / 2)),
    *_chebyshev("w", 2, 1, lambda angle: np.sin(angle / 2)),
    _Polynomial("hermite_polynomial_h", lambda k: (2, 0, 2 * k, 1)),
    _Polynomial("hermite_polynomial_he", lambda k: (1, 0, k, 1)),
    _Polynomial("laguerre_polynomial_l", lambda k: (-1, 2 * k + 1, k, k + 1)),
    _Polynomial("legendre_polynomial_p", lambda k: (2 * k + 1, 0, k, k + 1)),
)

OPS = tuple(polynomial.op() for polynomial in _POLYNOMIALS)
