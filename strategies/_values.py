"""The kinds of values that tensors are filled with. NumPy draws them, since Hypothesis is too slow."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import ALL, EMULATED, FORMATS, NUMPY_DTYPES, PARTS, RANGES, Array, convert, fits

from ._choices import check_name, composed, one_in, pick

Filler = Callable[[Generator, int, str], Array]

# Where a narrower type, or a float's significand, ends.
_POWERS = (7, 8, 11, 15, 16, 24, 31, 32, 53, 63)


def _below(rng: Generator, limit: int, size: int) -> Array:
    """As `rng.integers`, whose checks take longer than filling a small tensor."""
    return (rng.random(size) * limit).astype(np.int64)


def _evenly(rng: Generator, low: float, high: float, size: int) -> Array:
    """The same for `rng.uniform`."""
    return rng.random(size) * (high - low) + low


def _pick(rng: Generator, pool: Array, size: int) -> Array:
    return pool[_below(rng, len(pool), size)]


def _signs(rng: Generator, size: int) -> Array:
    return np.copysign(1.0, rng.random(size) - 0.5)


@cache
def _special_values(dtype: str) -> Array:
    if dtype in FORMATS:
        form = FORMATS[dtype]
        ends = [0.0, 0.0, 1.0, np.inf, np.inf, form.max, form.tiny, form.subnormal, form.tiny / 2]
        return np.array([np.nan] * 4 + ends + [-end for end in ends])
    low, high = RANGES[dtype]
    pool = [low] * 4 + [-1] * 4 + [high, high, 0, 1, low + 1, high - 1]
    return np.array([value for value in pool if value >= low], NUMPY_DTYPES[dtype])


@cache
def _boundary_values(dtype: str) -> Array:
    near = [sign * (2**power + step) for power in _POWERS for step in (-1, 0, 1) for sign in (1, -1)]
    return np.array([value for value in near if fits(value, dtype)], float if dtype in FORMATS else dtype)


def _small_integers(rng: Generator, size: int, dtype: str) -> Array:
    values = _below(rng, 5, size) if dtype[0] == "u" else _below(rng, 9, size) - 4
    if dtype in FORMATS:
        # Every other zero is negative.
        values = values.astype(float)
        values[1::2] = -(0 - values[1::2])
    return values


def _ordinary(rng: Generator, size: int, dtype: str) -> Array:
    if dtype in FORMATS:
        return rng.standard_normal(size)
    low = max(RANGES[dtype][0], -11)
    return (_below(rng, 12 - low, size) + low).astype(dtype)


def _positive(rng: Generator, size: int, dtype: str) -> Array:
    return rng.random(size) + 0.5 if dtype in FORMATS else _below(rng, 3, size) + 1


def _negative(rng: Generator, size: int, dtype: str) -> Array:
    return -_positive(rng, size, dtype)


def _constant(rng: Generator, size: int, dtype: str) -> Array:
    source = (_ordinary, _ordinary, _wide, _special)[int(4 * rng.random())]
    return source(rng, 1, dtype).repeat(size)


def _ties(rng: Generator, size: int, dtype: str) -> Array:
    return _pick(rng, _ordinary(rng, 2, dtype), size)


def _sprinkled(rng: Generator, size: int, dtype: str, pool: Array) -> Array:
    """Ordinary values with one of `pool` among them, or with several."""
    values = _ordinary(rng, size, dtype)
    how_many, where, which = rng.random(3).tolist()
    if how_many < 0.6:
        values[int(where * size)] = pool[int(which * len(pool))]
    else:
        values[_below(rng, size, 1 + size // 3)] = _pick(rng, pool, 1 + size // 3)
    return values


def _zeros(rng: Generator, size: int, dtype: str) -> Array:
    return _sprinkled(rng, size, dtype, np.array([0.0, -0.0]))


def _nans(rng: Generator, size: int, dtype: str) -> Array:
    return _sprinkled(rng, size, dtype, np.array([np.nan]))


def _infinities(rng: Generator, size: int, dtype: str) -> Array:
    return _sprinkled(rng, size, dtype, np.array([np.inf, -np.inf]))


def _some_special(rng: Generator, size: int, dtype: str) -> Array:
    return _sprinkled(rng, size, dtype, _special_values(dtype))


def _special(rng: Generator, size: int, dtype: str) -> Array:
    return _pick(rng, _special_values(dtype), size)


def _boundaries(rng: Generator, size: int, dtype: str) -> Array:
    return _pick(rng, _boundary_values(dtype), size)


def _wide(rng: Generator, size: int, dtype: str) -> Array:
    """Log-uniform over the dtype's whole range."""
    if dtype not in FORMATS:
        low, high = RANGES[dtype]
        bits = rng.integers(low, high, size, dtype=NUMPY_DTYPES[dtype], endpoint=True)
        return np.asarray(bits >> rng.integers(bits.itemsize * 8 - 1, size=size).astype(bits.dtype))
    form = FORMATS[dtype]
    exponents = _evenly(rng, math.log2(form.subnormal), math.log2(form.max) - form.eps, size)
    return np.asarray(_signs(rng, size) * np.exp2(exponents))


def _scaled(rng: Generator, size: int, dtype: str) -> Array:
    """One magnitude for the whole tensor, from anywhere in the dtype's range."""
    return np.asarray(_evenly(rng, -1, 1, size) * _wide(rng, 1, dtype))


def _gaps(rng: Generator, size: int, dtype: str) -> Array:
    return np.asarray(rng.standard_normal(size) * 10 ** rng.uniform(0.5, 3))


def _exp_limit(rng: Generator, size: int, dtype: str) -> Array:
    """Near where exp overflows or underflows, in this dtype or in float32."""
    limit = math.log(FORMATS[dtype if rng.random() < 0.7 else "float32"].max)
    return np.asarray(
        _signs(rng, size) * limit * (0.5 if rng.random() < 1 / 3 else 1) + _evenly(rng, -1.5, 1.5, size)
    )


def _large_mean(rng: Generator, size: int, dtype: str) -> Array:
    ratio = FORMATS[dtype].eps ** -rng.uniform(0.3, 0.8)
    return np.asarray((ratio + rng.standard_normal(size)) * 10 ** rng.uniform(-1.5, 0.5) * _signs(rng, 1))


def _halves(rng: Generator, size: int, dtype: str) -> Array:
    return np.asarray((_below(rng, 19, size) - 9) / 2)


def _near_zero(rng: Generator, size: int, dtype: str) -> Array:
    return np.asarray(rng.standard_normal(size) * 10 ** rng.uniform(-8, -1))


# A kind's filler, and its weight for floats and for integers. The plainest kinds come first.
KINDS: dict[str, tuple[Filler, int, int]] = {
    "small-integers": (_small_integers, 10, 10),
    "ordinary": (_ordinary, 26, 16),
    "positive": (_positive, 6, 5),
    "negative": (_negative, 2, 2),
    "halves": (_halves, 2, 0),
    "ties": (_ties, 3, 3),
    "constant": (_constant, 4, 4),
    "zeros": (_zeros, 6, 4),
    "gaps": (_gaps, 5, 0),
    "near-zero": (_near_zero, 2, 0),
    "large-mean": (_large_mean, 4, 0),
    "exp-limit": (_exp_limit, 3, 0),
    "boundaries": (_boundaries, 2, 6),
    "scaled": (_scaled, 3, 0),
    "wide": (_wide, 4, 10),
    "infinities": (_infinities, 4, 0),
    "nans": (_nans, 5, 0),
    "some-special": (_some_special, 6, 8),
    "special": (_special, 6, 30),
}


@cache
def kinds_for(dtype: str) -> tuple[str, ...]:
    """The kinds that suit `dtype`, each repeated by its weight."""
    return tuple(
        name
        for name, (_, for_floats, for_integers) in KINDS.items()
        for _ in range(for_floats if dtype in FORMATS else for_integers)
    )


PLAIN_VALUE_KINDS = kinds_for("float32").index("halves") / len(kinds_for("float32"))
"""The value kinds below this give floats of the kinds that `KINDS` lists before "halves"."""


def fill(rng: Generator, size: int, dtype: str, kind: str) -> Array:
    """`size` values of one kind. Bools are all false, all true, sparse, dense or even."""
    if dtype == "bool":
        return rng.random(size) < (0.5, 0.5, 0.5, 0.5, 0.1, 0.9, 0, 1)[int(8 * rng.random())]
    if dtype in PARTS:
        values = fill(rng, size, PARTS[dtype], kind).astype(dtype)
        values.imag = fill(rng, size, PARTS[dtype], kind) if rng.random() < 0.9 else 0
        return values
    values = KINDS[kind][0](rng, size, dtype) if size else np.empty(0)
    return values if values.dtype == NUMPY_DTYPES[dtype] and dtype not in EMULATED else convert(values, dtype)


_PLAIN_FLOATS = (1.0, 0.0, 2.0, -1.0, 0.5, 3, -2, 0.1, -2.5, 1 / 3, 100.0, 1e-3, -1e4)
_PLAIN_INTEGERS = (1, 0, 2, -1, 3, -2, 7, 100)
_OVERSIZED = (256, -129, 65536, 1e5, 2**31, -(2**31) - 1, 2**40, 1e39, -1e39, 1e300, -1, math.inf, math.nan)


@composed
def scalars(draw: st.DrawFn, dtype: str, *, allow_overflow: bool = False) -> float:
    """Python numbers for a tensor of `dtype`. With `allow_overflow`, at times one that does not fit it."""
    check_name("dtype", dtype, ALL)
    dtype = PARTS.get(dtype, dtype)
    if allow_overflow and dtype != "float64" and draw(one_in(8)):
        return pick(draw, [value for value in _OVERSIZED if not fits(value, dtype)])
    if dtype == "bool":
        return draw(one_in(2))
    if draw(one_in(3)):
        pool = (_boundary_values if draw(one_in(3)) else _special_values)(dtype).tolist()
    else:
        pool = _PLAIN_FLOATS if dtype in FORMATS else _PLAIN_INTEGERS
    # Frameworks hold a Python integer in an int64.
    held = [v for v in pool if fits(v, dtype) and (isinstance(v, float) or fits(v, "int64"))]
    number: float = pick(draw, held)
    return number
