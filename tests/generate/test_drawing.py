"""Drawing from strategies, a user's too, on the backend of a run."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from hypothesis.internal.conjecture.provider_conformance import run_conformance_test

from fuzzops import strategies as fs
from fuzzops.core.limits import UNLIMITED
from fuzzops.core.op import Op
from fuzzops.generate.drawing import draw_many
from fuzzops.generate.provider import SeededProvider
from fuzzops.generate.structures import Structures


def drawn(strategy, count=300, seed=0, per_example=100):
    return draw_many(lambda draw: draw(strategy), count, seed, per_example)


def structures_of(strategy):
    op = Op("drawn", "mine", lambda dtype: st.fixed_dictionaries({"x": strategy}), lambda x: x)
    return Structures(op, ["float32"], np.random.default_rng(0), UNLIMITED)


def test_the_provider_keeps_the_contract_of_a_backend():
    run_conformance_test(SeededProvider, settings=settings(max_examples=15, stateful_step_count=20))


def test_the_seed_alone_decides():
    strategy = st.tuples(fs.shapes(), st.floats(allow_nan=False), st.text(), st.integers())
    first, other, again = (drawn(strategy, 10, seed, per_example=3) for seed in (1, 2, 1))
    assert first == again
    assert len({*first, *other}) == 20


def test_choices_are_even_from_the_first_on():
    tenths = Counter(number // 1000 for number in drawn(st.sampled_from(range(10_000)), 2000))
    assert all(150 < tenths[tenth] < 250 for tenth in range(10))
    assert 0 not in [drawn(st.sampled_from(range(10_000)), 1, seed)[0] for seed in range(10)]


@pytest.mark.parametrize(
    ("strategy", "conditions"),
    [
        (st.floats(), [math.isnan, math.isinf, lambda x: x == 0, lambda x: 0 < abs(x) < 1e-300]),
        (st.floats(width=32), [lambda x: 1e30 < abs(x) < math.inf, lambda x: 0.1 < x < 100 and x % 1]),
        (
            st.floats(0, 1),
            [lambda x: x == 0, lambda x: x == 1, lambda x: 0.2 < x < 0.3, lambda x: 0 < x < 1e-4],
        ),
        (st.integers(), [lambda n: abs(n) < 5, lambda n: n > 2**64, lambda n: n < -(2**64)]),
        (
            st.integers(1, 10**6),
            [lambda n: n == 10**6, lambda n: 2 < n < 20, lambda n: 10**5 < n < 9 * 10**5],
        ),
        (st.text(), [lambda s: not s, lambda s: len(s) > 9, lambda s: not s.isascii()]),
        (st.binary(max_size=3), [lambda b: not b, lambda b: len(b) == 3]),
        (hnp.arrays("float16", hnp.array_shapes()), [lambda a: np.isnan(a).any(), lambda a: a.ndim == 3]),
    ],
)
def test_the_strategies_of_hypothesis_reach_their_edges(strategy, conditions):
    values = drawn(strategy)
    assert [any(map(condition, values)) for condition in conditions] == [True] * len(conditions)


@pytest.mark.parametrize("per_example", [1, 48])
def test_what_is_rejected_or_too_long_for_an_example_is_made_up_for(per_example):
    odd = st.integers().filter(lambda n: n % 3).map(lambda n: assume(n % 2) and n)
    assert [n % 6 in (1, 5) for n in drawn(odd, 50, per_example=per_example)] == [True] * 50
    assert len(set(drawn(st.binary(min_size=1000, max_size=1000), 50, per_example=per_example))) == 50


@pytest.mark.parametrize("per_example", [1, 48])
def test_an_error_of_the_strategy_comes_out_as_it_is(per_example):
    with pytest.raises(ZeroDivisionError):
        drawn(st.integers(0, 20).map(lambda n: 1 / n), 200, per_example=per_example)


def test_a_users_structures_share_no_value():
    structures = structures_of(st.shared(st.uuids()))
    assert len({structures.take(10)["x"] for _ in range(10)}) == 10


def test_a_strategy_that_rejects_everything_is_an_error(monkeypatch):
    monkeypatch.setattr("fuzzops.generate.structures._MOST_EMPTY_BATCHES", 1)
    with pytest.raises(ValueError, match="the strategy of drawn rejects all that it draws"):
        structures_of(st.nothing()).take(1)
