"""The references of the random ops. Their laws are tested with the `distribution` check."""

import mpmath
import numpy as np
import pytest

from fuzzops.core.op import Invalid
from fuzzops.reference.expectation import Expectation
from fuzzops.strategies.ops.random_choices import poisson_chance


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("bernoulli", {"x": [0.5, 1.5]}),
        ("bernoulli", {"x": [0.5], "p": -0.1}),
        ("dropout", {"x": [1.0], "p": 1.1}),
        ("normal", {"mean": [0.0], "std": -1.0}),
        ("normal", {"mean": [0.0], "std": [-1.0]}),
        ("uniform", {"x": [0.0], "low": 2.0, "high": 1.0}),
        ("exponential", {"x": [0.0], "lambd": 0.0}),
        ("poisson", {"x": [-1.0]}),
        ("randint", {"low": 3, "high": 3, "shape": (2,), "dtype": "int64"}),
        ("multinomial", {"x": [1.0, 2.0], "num_samples": 3}),
        ("multinomial", {"x": [1.0, -2.0], "num_samples": 1}),
        ("multinomial", {"x": [[1.0, 2.0], [0.0, 0.0]], "num_samples": 1}),
    ],
)
def test_a_parameter_out_of_range_is_a_breach(call, op, args):
    with pytest.raises(Invalid) as raised:
        Expectation(call(op, **args), {})
    assert raised.value.breach == "range"


@pytest.mark.parametrize(("last", "rate"), [(0, 0), (0, 0.1), (9, 12.5), (620, 600), (1000, 1030.5)])
def test_the_chance_of_a_poisson_count_is_within_its_stated_error(last, rate):
    chance, error = poisson_chance(np.array([float(last)]), np.array([float(rate)]))
    assert abs(chance[0] - mpmath.gammainc(last + 1, rate, regularized=True)) <= error[0] + 1e-12


def test_one_call_of_dropout_is_held_between_zero_and_the_scaled_input(call):
    expected = Expectation(call("dropout", x=[3.0, -6.0], p=0.25, upstream=(1.5,)), {})
    for ball, ends in ((expected.outputs[0], [[0, -8], [4, 0]]), (expected.gradients["x"], [[0, 0], [2, 2]])):
        assert np.allclose([ball.value - ball.radius, ball.value + ball.radius], ends, atol=1e-5)
