"""Exact and correctly rounded arithmetic in mpmath. Its formats come from ml_dtypes, and not from fuzzops."""

import math
from functools import cache

import hypothesis
import ml_dtypes
import mpmath
import numpy as np
import pytest
from hypothesis import strategies as st

from fuzzops.core import dtypes

mp = mpmath.mp.clone()
mp.prec = 256

every_float = pytest.mark.parametrize("dtype", dtypes.FLOATS)
floats = st.sampled_from(dtypes.FLOATS)


def given(*strategies, **named):
    return lambda test: hypothesis.settings(max_examples=25)(hypothesis.given(*strategies, **named)(test))


@cache
def _format(dtype):
    return ml_dtypes.finfo(getattr(ml_dtypes, dtype, dtype))


def eps(dtype):
    return float(_format(dtype).eps)


def largest(dtype):
    return float(_format(dtype).max)


def tiny(dtype):
    return float(_format(dtype).smallest_normal)


def working(dtype):
    """The dtype that kernels compute in."""
    return "float64" if dtype == "float64" else "float32"


def flushed(dtype):
    """The most that one operation may lose to underflow."""
    return max(4 * tiny(working(dtype)), tiny(dtype) * eps(dtype))


def exact(number):
    numerator, denominator = np.longdouble(number).as_integer_ratio()
    return mp.mpf(numerator) / denominator


def nearest(number, dtype):
    """Rounded to even, with gradual underflow, and overflow to infinity."""
    number, form = mp.mpf(number), _format(dtype)
    if not number or not mp.isfinite(number):
        return number
    last_place = max(mp.frexp(number)[1] - 1, form.minexp) - form.nmant
    result = mp.ldexp(mp.nint(mp.ldexp(number, -last_place)), last_place)
    return result if abs(result) <= largest(dtype) else mp.inf * mp.sign(number)


def stored(numbers, dtype):
    return np.array([float(nearest(number, dtype)) for number in numbers])


def numbers(dtype, exponents=None, signs=(1, -1)):
    """Of `dtype`, within these powers of two. By default any but zero, with its edges and near ties."""
    form = _format(dtype)
    low, high = exponents or (form.minexp - form.nmant, form.maxexp)
    edges = [low, max(low, form.minexp), min(max(low, 0), high - 1), high - 1]
    return st.builds(
        lambda sign, fraction, exponent: float(
            nearest(sign * mp.ldexp(2**form.nmant + fraction, exponent - form.nmant), dtype)
        ),
        st.sampled_from(signs),
        st.integers(0, 2**form.nmant - 1) | st.just(2**form.nmant - 1),
        st.integers(low, high - 1) | st.sampled_from(edges),
    )


def ordinary(dtype, signs=(1, -1)):
    return numbers(dtype, (-2, 2), signs)


def sample(random, dtype, *shape):
    """Ordinary values of either sign with all their bits in use, which Hypothesis seldom draws."""
    count = math.prod(shape)
    values = [random.choice((-1, 1)) * 2 ** random.uniform(-1, 1) for _ in range(count)]
    return stored(values, dtype).reshape(shape)


randoms = st.randoms(use_true_random=True)


def folded(operation, terms, dtype, random):
    """Combined in a random order and grouping, with each step rounded to `dtype`."""
    left = [mp.mpf(term) for term in terms]
    while len(left) > 1:
        first, second = (left.pop(random.randrange(len(left))) for _ in range(2))
        left.append(nearest(operation(first, second), dtype))
    return left[0]
