"""Weighted choices and argument checks, on which the other strategies build."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.errors import unknown

T = TypeVar("T")


def weighted(weights: Mapping[T, int]) -> st.SearchStrategy[T]:
    """One of the keys, as often as its weight says. Shrinks toward the first."""
    return _repeated(tuple(weights.items()), tuple(map(type, weights)))


@cache
def _repeated(weights: tuple[tuple[Any, int], ...], types: tuple[type, ...]) -> st.SearchStrategy[Any]:
    """`types` only keeps False and 0 apart in the cache."""
    return st.sampled_from([choice for choice, weight in weights for _ in range(weight)])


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
