"""Draws from a strategy outside a test. This is the only module that runs Hypothesis' engine.

Nothing is shrunk here: the shrinker works on the concrete case.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st

from fuzzops.generate import provider

T = TypeVar("T")

# Every setting is given, so that neither a user's profile nor the one for CI changes a run.
_SETTINGS = hypothesis.settings(
    backend=provider.BACKEND,
    database=None,
    deadline=None,
    derandomize=False,
    phases=[hypothesis.Phase.generate],
    print_blob=False,
    suppress_health_check=list(hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)
_EXAMPLE_IDS = st.sampled_from(range(2**30))


@st.composite
def _examples(draw: st.DrawFn, draw_example: Callable[[st.DrawFn], None]) -> None:
    """The `draw` of a composite is several times cheaper than that of `data`."""
    draw_example(draw)


def _test(examples: st.SearchStrategy[None], data: st.DataObject) -> None:
    data.draw(examples)


@cache
def _runner(max_examples: int) -> Callable[[st.SearchStrategy[None]], None]:
    """The seed of the test itself decides nothing, since the provider makes every choice."""
    settings = hypothesis.settings(_SETTINGS, max_examples=max_examples)
    return hypothesis.seed(0)(settings(hypothesis.given(data=st.data())(_test)))


def draw_many(draw_one: Callable[[st.DrawFn], T], count: int, seed: int, per_example: int = 1) -> list[T]:
    """`count` independent values, or fewer if the strategy rejects nearly all.

    Those of one example share its overhead, but also its limit on choices and its `st.shared` values.
    """
    drawn: list[T] = []
    # By the example's id, since Hypothesis runs one that has raised again and must see the same draws.
    # It opens on any backend with the simplest example, whose id is 0.
    counts = {0: 0}

    def draw_example(draw: st.DrawFn) -> None:
        for _ in range(counts.setdefault(draw(_EXAMPLE_IDS), min(per_example, count - len(drawn)))):
            drawn.append(draw_one(draw))

    token = provider.SEED.set(seed)
    try:
        _runner(1 + math.ceil(count / per_example))(_examples(draw_example))
    finally:
        provider.SEED.reset(token)
    return drawn
