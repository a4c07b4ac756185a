"""Weighted choices and argument checks, on which the other strategies build.

Hypothesis validates each new strategy, which costs as much as several draws. So the strategies here are
cached, and choices among values that change from draw to draw are functions that take `draw`.
"""

import inspect
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.core.errors import unknown

P = ParamSpec("P")
T = TypeVar("T")

# For each function: enough for every dtype or rank, and a limit where the arguments are shapes.
_KEPT_STRATEGIES = 128


def composed(
    function: Callable[Concatenate[st.DrawFn, P], T],
) -> Callable[P, st.SearchStrategy[T]]:
    """Hypothesis' `composite`, which keeps the strategies that it has made."""
    # Hypothesis reads the function's source, which for the whole catalogue would slow every start.
    composite = cache(lambda: st.composite(function))
    kept = cache(lambda: lru_cache(_KEPT_STRATEGIES, typed=True)(composite()))

    @wraps(function)
    def strategy(*args: P.args, **options: P.kwargs) -> st.SearchStrategy[T]:
        make: Callable[..., st.SearchStrategy[T]]
        make = kept() if _is_hashable((args, *options.values())) else composite()
        return make(*args, **options)

    signature = inspect.signature(function)
    vars(strategy)["__signature__"] = signature.replace(
        parameters=list(signature.parameters.values())[1:], return_annotation=inspect.Signature.empty
    )
    return strategy


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def sampled_from(choices: Sequence[T]) -> st.SearchStrategy[T]:
    # For a list it makes a new strategy, where equal tuples such as (0,) and (False,) might share one.
    return st.sampled_from(list(choices))


def pick(draw: st.DrawFn, choices: Sequence[T]) -> T:
    """What `sampled_from` draws, without a new strategy for these choices."""
    return choices[draw(between(0, len(choices) - 1))]


def shuffled(draw: st.DrawFn, items: Sequence[T]) -> list[T]:
    """What `permutations` draws, without a new strategy for these items."""
    return [items[place] for place in draw(_orders(len(items)))]


@cache
def _orders(count: int) -> st.SearchStrategy[list[int]]:
    return st.permutations(range(count))


def weighted(weights: Mapping[T, int]) -> st.SearchStrategy[T]:
    """One of the keys, as often as its weight says. Shrinks toward the first."""
    return _repeated(tuple(weights.items()), tuple(map(type, weights)))


@cache
def _repeated(weights: tuple[tuple[Any, int], ...], types: tuple[type, ...]) -> st.SearchStrategy[Any]:
    """`types` only keeps False and 0 apart in the cache."""
    return sampled_from(table(dict(weights)))


def table(weights: Mapping[T, int]) -> Sequence[T]:
    """The keys, each repeated by its weight."""
    return [choice for choice, weight in weights.items() for _ in range(weight)]


def fractions(draw: st.DrawFn, count: int) -> list[float]:
    """Uniform in [0, 1): several choices for the cost of one draw. Each shrinks by itself toward 0."""
    return [number / 2**16 for number in struct.unpack(f">{count}H", draw(_bytes(2 * count)))]


@cache
def _bytes(size: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=size, max_size=size)


def at(choices: Sequence[T], fraction: float) -> T:
    return choices[int(fraction * len(choices))]


@cache
def one_in(count: int) -> st.SearchStrategy[bool]:
    return weighted({False: count - 1, True: 1})


@cache
def between(low: int, high: int) -> st.SearchStrategy[int]:
    """An even choice: `integers` favours the ends and the constants of the calling program."""
    return st.sampled_from(range(low, high + 1))


def check_order(**bounds: int) -> None:
    """The bounds must be non-negative and in the order given."""
    values = [0, *bounds.values()]
    if values != sorted(values):
        given = ", ".join(f"{name}={value}" for name, value in bounds.items())
        raise InvalidArgument(f"Got {given}, but need 0 <= {' <= '.join(bounds)}.")


def check_name(kind: str, name: str, choices: Iterable[str]) -> None:
    if name not in choices:
        raise InvalidArgument(str(unknown(kind, name, choices)))
