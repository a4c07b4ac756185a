"""Weighted choices and argument checks, on which the other strategies build."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.core.errors import unknown
from fuzzops.core.shortcuts import with_shortcut

P = ParamSpec("P")
T = TypeVar("T")


def composed(
    function: Callable[Concatenate[st.DrawFn, P], T],
) -> Callable[P, st.SearchStrategy[T]]:
    """As Hypothesis' `composite`, with a shortcut. So are `sampled_from` and `permutations`."""
    # Hypothesis reads the function's source, which for the whole catalogue would slow every start.
    made = cache(lambda: st.composite(function))

    @wraps(function)
    def strategy(*args: P.args, **options: P.kwargs) -> st.SearchStrategy[T]:
        return with_shortcut(
            made()(*args, **options), lambda draw: function(cast(st.DrawFn, draw), *args, **options)
        )

    signature = inspect.signature(function)
    vars(strategy)["__signature__"] = signature.replace(
        parameters=list(signature.parameters.values())[1:], return_annotation=inspect.Signature.empty
    )
    return strategy


def sampled_from(choices: Sequence[T]) -> st.SearchStrategy[T]:
    # For a list it makes a new strategy, where equal tuples such as (0,) and (False,) might share one.
    listed: Sequence[Any] = choices if isinstance(choices, range) else list(choices)
    strategy = st.sampled_from(listed)
    return with_shortcut(strategy, lambda draw: draw.random.choice(choices)) if choices else strategy


def permutations(items: Sequence[T]) -> st.SearchStrategy[list[T]]:
    return with_shortcut(st.permutations(items), lambda draw: draw.random.sample(items, len(items)))


def weighted(weights: Mapping[T, int]) -> st.SearchStrategy[T]:
    """One of the keys, as often as its weight says. Shrinks toward the first."""
    return _repeated(tuple(weights.items()), tuple(map(type, weights)))


@cache
def _repeated(weights: tuple[tuple[Any, int], ...], types: tuple[type, ...]) -> st.SearchStrategy[Any]:
    """`types` only keeps False and 0 apart in the cache."""
    return sampled_from([choice for choice, weight in weights for _ in range(weight)])


@cache
def one_in(count: int) -> st.SearchStrategy[bool]:
    return weighted({False: count - 1, True: 1})


@cache
def between(low: int, high: int) -> st.SearchStrategy[int]:
    """An even choice: `integers` favours the ends and the constants of the calling program."""
    return sampled_from(range(low, high + 1))


def check_order(**bounds: int) -> None:
    """The bounds must be non-negative and in the order given."""
    values = [0, *bounds.values()]
    if values != sorted(values):
        given = ", ".join(f"{name}={value}" for name, value in bounds.items())
        raise InvalidArgument(f"Got {given}, but need 0 <= {' <= '.join(bounds)}.")


def check_name(kind: str, name: str, choices: Iterable[str]) -> None:
    if name not in choices:
        raise InvalidArgument(str(unknown(kind, name, choices)))
