"""The Hypothesis backend of a run: it answers each choice of a strategy from a seeded generator.

Hypothesis' own backend suits a test of a hundred examples. It favours small choices, copies parts of
earlier examples, and mixes in the constants of whichever source files are loaded. A run needs the
weights that its strategies state, independent structures, and cases that depend on the seed alone.
"""

import math
import struct
import sys
from contextvars import ContextVar
from random import Random
from typing import TYPE_CHECKING

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

if TYPE_CHECKING:
    from hypothesis.internal.intervalsets import IntervalSet

BACKEND = "fuzzops"
SEED: ContextVar[int] = ContextVar("seed", default=0)
"""For the next test that runs on the backend, since Hypothesis passes a provider no arguments."""

# An integer with no bound reaches past int64, but most are of a size that an op can use.
_INTEGER_BITS = (4, 4, 8, 8, 8, 16, 32, 64, 128)
# Zero, one, and where float32 and float64 end or lose their precision.
_SPECIAL_FLOATS = (
    *(0.0, 0.5, 1.0, math.inf, math.nan),
    *(2.0**-149, 2.0**-126, 2.0**-23, 2.0**24, (2 - 2.0**-23) * 2.0**127),
    *(math.ulp(0.0), sys.float_info.min, sys.float_info.epsilon, 2.0**53, sys.float_info.max),
)
# The powers of ten between which tolerances, rates and scales lie.
_USUAL_EXPONENTS = (-8, 4)
# How far a string or bytes goes beyond its least length, on average.
_MEAN_EXTRA_LENGTH = 5
# Most characters are among the first that are allowed, which in all of Unicode are ASCII.
_FIRST_CHARACTERS, _FIRST_CHARACTERS_SHARE = 128, 0.8


def _signed(number: float) -> tuple[float, float]:
    """A key that puts -0.0 below 0.0, as Hypothesis' bounds do."""
    return number, math.copysign(1, number)


class SeededProvider(PrimitiveProvider):
    """The catalogue needs only even choices. The rest serves the strategies of users' ops."""

    def __init__(self, conjecturedata: None, /) -> None:
        super().__init__(conjecturedata)
        self._random = Random(SEED.get())

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self._random.random() < p

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: dict[int, float] | None = None,
        shrink_towards: int = 0,
    ) -> int:
        """Even for `sampled_from` and a short range. `integers` weights the ends of a long range."""
        random = self._random
        if weights:
            [weighted] = random.choices([*weights, None], [*weights.values(), 1 - sum(weights.values())])
            if weighted is not None:
                return weighted
        if min_value is not None and max_value is not None and (not weights or random.random() < 0.5):
            return random.randrange(min_value, max_value + 1)
        centre = shrink_towards if min_value is None else max(shrink_towards, min_value)
        centre = centre if max_value is None else min(centre, max_value)
        reach = 2 ** random.choice(_INTEGER_BITS)
        return random.randint(
            centre - reach if min_value is None else max(centre - reach, min_value),
            centre + reach if max_value is None else min(centre + reach, max_value),
        )

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        while True:
            number = self._some_float(min_value, max_value, smallest_nonzero_magnitude)
            if math.isnan(number):
                if allow_nan:
                    return number
            elif _signed(min_value) <= _signed(number) <= _signed(max_value) and (
                number == 0 or abs(number) >= smallest_nonzero_magnitude
            ):
                return number

    def _some_float(self, low: float, high: float, smallest: float) -> float:
        """Of one of six kinds. It may lie outside the bounds."""
        random = self._random
        sign = random.choice((1, -1))
        match random.choice(("end", "special", "whole", "usual", "even", "bits")):
            case "end":
                inner = math.nextafter(low, high), math.nextafter(high, low)
                return random.choice((low, high, *inner, sign * smallest))
            case "special":
                return sign * random.choice(_SPECIAL_FLOATS)
            case "whole":
                return float(self.draw_integer())
            case "usual":
                return sign * math.pow(10, random.uniform(*_USUAL_EXPONENTS))
            case "even":
                share = random.random()
                return (1 - share) * max(low, -sys.float_info.max) + share * min(high, sys.float_info.max)
            case _:
                return float(struct.unpack("<d", random.randbytes(8))[0])

    def _length(self, min_size: int, max_size: int) -> int:
        extra = int(self._random.expovariate(1 / _MEAN_EXTRA_LENGTH))
        return min_size + extra % (max_size - min_size + 1)

    def draw_string(self, intervals: "IntervalSet", *, min_size: int = 0, max_size: int = sys.maxsize) -> str:
        def character() -> str:
            among = len(intervals)
            if self._random.random() < _FIRST_CHARACTERS_SHARE:
                among = min(among, _FIRST_CHARACTERS)
            return chr(intervals[self._random.randrange(among)])

        return "".join(character() for _ in range(self._length(min_size, max_size) if len(intervals) else 0))

    def draw_bytes(self, min_size: int = 0, max_size: int = sys.maxsize) -> bytes:
        return self._random.randbytes(self._length(min_size, max_size))


AVAILABLE_PROVIDERS[BACKEND] = SeededProvider
