"""Each kind of place where a reference declines to judge is still needed.

A row has an answer that the mathematics, a spec or the docs allow. It passes, and fails once nothing is
left undecided and no other answer is taken.
"""

from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest

from fuzzops.checks import overflow, plain
from fuzzops.core import dtypes
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

BACKWARD = {"upstream": (1,)}

KINDS = {
    "NaN has no derivative": ("relu", {"x": [nan], **BACKWARD}, 1),
    "an infinity has no derivative": ("floor", {"x": [inf], **BACKWARD}, nan),
    "a jump has no derivative": ("angle", {"x": [0], **BACKWARD}, 0),
    "an infinite derivative": ("log", {"x": [0], **BACKWARD}, 0),
    "a clamp that is documented": ("binary_cross_entropy", {"x": [0], "target": [1], **BACKWARD}, -1e12),
    "a limit, where the documented formula is NaN": ("silu", {"x": [-inf]}, 0),
    "the formula, where the limit is a number": ("hardswish", {"x": [-inf]}, nan),
    "zero times infinity": ("leaky_relu", {"x": [-inf], "negative_slope": 0.0}, 0),
    "a weight that a branch does not read": ("prelu", {"x": [1], "weight": [nan]}, nan),
    "a pole whose sides differ": ("digamma", {"x": [0]}, nan),
    "the array API allows Python's answer": ("floor_divide", {"x": [inf], "other": [1]}, nan),
    "the sign of NaN": ("copysign", {"x": [1], "other": [nan]}, -1),
    "complex infinities": ("exp", {"x": [complex(-inf, inf)], "of": "complex64"}, nan),
    "an integer that does not fit": ("pow", {"x": [3], "other": [9], "of": "int8"}, 127),
    "a cast that does not fit": ("cast", {"x": [1e10], "dtype": "int32"}, -(2**31)),
    "a shift past the width": ("bitwise_left_shift", {"x": [1], "other": [32], "of": "int32"}, 1),
    "a mean of nothing": ("mse_loss", {"x": [], "target": [], "reduction": "mean"}, 0),
    "a product in any order": ("prod", {"x": [1e30, 1e30, 1e-30]}, inf),
    "equal formulas that differ at infinity": ("lerp", {"x": [inf], "end": [1], "weight": 0.5}, inf),
    "a tie": ("mode", {"x": [1, 2], "keepdim": True}, 2),
}


def _outcome(case, answer):
    expected = Expectation(case, {})

    def tensor(ball, values):
        return Tensor(ball.dtype, dtypes.convert(np.broadcast_to(values, ball.shape), ball.dtype))

    first, *rest = expected.outputs
    if case.upstream:
        return Outcome((tensor(first, first.value),), {"x": tensor(expected.gradients["x"], answer)})
    return Outcome((tensor(first, answer), *(tensor(index, 1) for index in rest)))


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_still_needed(call, monkeypatch, kind):
    op, args, answer = KINDS[kind]
    outcome = _outcome(case := call(op, **args), answer)
    assert not plain.of_values(outcome, Expectation(case, {}), plain.NAMES).failure
    monkeypatch.setattr(Ball, "undecided", lambda ball, _: ball)
    monkeypatch.setattr(Expectation, "disputed_by", lambda expected, _: expected)
    assert plain.of_values(outcome, Expectation(case, {}), plain.NAMES).failure


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("pow", {"x": [2], "other": [-1], "of": "int32"}),
        ("floor_divide", {"x": [-128], "other": [-1], "of": "int8"}),
        ("add", {"x": [1], "other": 300, "of": "int8"}),
        ("inv", {"x": [[1, 2], [2, 4]]}),
        ("cholesky", {"x": [[-1]]}),
    ],
)
def test_a_call_without_a_result_is_undefined(call, op, args):
    assert Expectation(call(op, **args), {}).outputs is None


def test_the_gradient_at_a_jump_need_not_be_finite(call):
    case = call("angle", x=[0], **BACKWARD)
    assert not list(overflow.mismatches(case, _outcome(case, nan), {}, plain.NAMES))


def test_the_gradient_of_each_use_of_one_tensor_may_overflow_before_they_are_added(call):
    apart = call("cross", x=[3e38, -3e38, 1], other=[3e38, -3e38, 1], **BACKWARD)
    first = apart.calls[0]
    calls = (replace(first, args={**first.args, "other": first.args["x"]}),)
    twice = replace(apart, tensors={"x": apart.tensors["x"]}, calls=calls)
    assert np.isinf(Expectation(twice, {}).gradients["x"].radius).tolist() == [False, False, True]
