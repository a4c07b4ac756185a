"""The dtypes and shapes that Paddle infers for a static graph."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from fuzzops.runners.paddle_static import trace


def inferred_metadata(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Collection[int],
    dynamic: Sequence[Collection[int]],
) -> list[tuple[Any, ...]]:
    # A value does not keep its Program alive.
    traced = trace(program, inputs, stored, dynamic)
    return [
        (
            str(y.dtype).rpartition(".")[2].lower(),
            tuple(None if length == -1 else length for length in y.shape),
        )
        for y in traced.fetches
    ]
