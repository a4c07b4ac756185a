"""The reference's tangents and second derivatives, against values from calculus."""

import math

import numpy as np
import pytest

from fuzzops.core import batching, catalogue
from fuzzops.core.directions import direction
from fuzzops.reference.ball import Ball
from fuzzops.reference.derivatives import Derivatives, is_moderate
from fuzzops.reference.expectation import Expectation


def derivatives(case):
    return Derivatives(Expectation(case, {}), {})


def tangent(case):
    expected = Expectation(case, {})
    return Derivatives(expected, {}).tangent(0, np.zeros(expected.outputs[0].shape))


def assert_holds(ball, value, within):
    assert (np.abs(ball.value - value) <= ball.error).all()
    assert (ball.error < within).all()


def test_the_tangent_of_an_inverse_from_its_factor(call):
    factor = np.array([[2, 0], [0.5, 1.5]])
    case = call("cholesky_inverse", of="float64", x=factor, upstream=(1,))
    moved, inverse = direction(case.tensors["x"]).values, np.linalg.inv(factor @ factor.T)
    right = -inverse @ (moved @ factor.T + factor @ moved.T) @ inverse
    found = tangent(case)
    decided = np.isfinite(found.error)
    assert decided.sum() == 3
    np.testing.assert_allclose(found.value[decided], right[decided], rtol=1e-12)
    assert found.error[decided].max() < 1e-6


def test_the_rows_go_to_the_elements_that_are_furthest_off(call):
    case = call("exp", x=np.linspace(-2, 2, 50), upstream=(1,))
    claimed = np.exp(case.tensors["x"].values) * direction(case.tensors["x"]).values
    claimed[37] *= 1.001
    found = derivatives(case).tangent(0, claimed)
    assert np.flatnonzero(np.abs(found.value - claimed) > found.error).tolist() == [37]


def test_the_second_derivative_of_sinc_at_zero(call):
    found = derivatives(call("sinc", of="float64", x=[0], upstream=(1,)))
    assert_holds(found.of_gradient("x"), -(math.pi**2) / 3, 0.1)
    assert_holds(found.of_result(0), -(math.pi**2) / 3, 0.1)


def test_the_second_derivative_of_a_running_product_through_a_zero(call):
    case = call("cumprod", x=[0, 2, 3], dim=0, upstream=(1,))
    a, b, c = direction(case.tensors["x"]).values
    assert_holds(derivatives(case).of_result(0), [0, 2 * a * b, 2 * a * (3 * b + 2 * c)], 0.01)


def test_a_tail_is_judged(call):
    found = derivatives(call("sigmoid", x=[-100, 100], upstream=(1,))).of_gradient("x")
    assert_holds(found, 0, 0.01)


@pytest.mark.parametrize(
    ("op", "args"),
    [("abs", {"x": [0]}), ("relu", {"x": [0]}), ("vector_norm", {"x": [0, 0]}), ("floor", {"x": [1]})],
)
def test_nothing_is_demanded_at_a_kink_or_a_jump(call, op, args):
    case = call(op, upstream=(1,), **args)
    assert not tangent(case).is_decided_anywhere
    assert derivatives(case).of_gradient("x") is None


def test_a_gradient_that_is_no_derivative_says_nothing_of_the_tangent(call):
    case = call("embedding", x=[0], weight=[[1, 2], [3, 4]], padding_idx=0, upstream=(1, 3))
    assert not tangent(case).is_decided_anywhere
    assert derivatives(case).of_gradient("weight") is None


def test_a_gradient_that_is_the_derivative_only_at_one_point_has_no_second_one(call, monkeypatch):
    def straight_through_square(x):
        return x * Ball(np.rint(x.value), x.dtype).derived((x, lambda g: g))

    case = call("neg", x=[0], upstream=(1,))
    monkeypatch.setitem(vars(catalogue.ops()["neg"]), "reference", straight_through_square)
    assert derivatives(case).of_gradient("x") is None


def test_the_deviation_of_equal_values_has_a_kink_that_the_direction_hides(call):
    case = call("std", x=[[2, 2], [1, 3]], dim=(1,), upstream=(1,))
    assert derivatives(case).kinks_across_ties()[0].tolist() == [True, False]


def test_a_direction_keeps_ties_symmetry_and_triangles(call):
    def moved(values, of="float32"):
        return direction(call("neg", of=of, x=values).tensors["x"]).values

    tied = moved([0.3, -0.3, 0.3, 0.7, 0])
    assert tied[0] == -tied[1] == tied[2] != tied[3] and tied.all()
    hermitian = moved([[2, 1 + 3j], [1 - 3j, 5]], "complex64")
    np.testing.assert_array_equal(hermitian, hermitian.conj().T)
    assert (moved([[2, 0], [0.5, 1.5]]) != 0).tolist() == [[True, False], [True, True]]


def test_values_whose_powers_overflow_are_left_out(call):
    orders = [
        [is_moderate(call("neg", x=[size, 0]), order) for order in (1, 2)] for size in (1e3, 1e-10, 1e20)
    ]
    assert orders == [[True, True], [True, False], [False, False]]


def test_a_batch_has_its_axis_where_the_probe_says(call):
    case = call("add", x=[[1, 3, 2], [6, 5, 4]], other=[1, 2, 4], probe="vmap x:1")
    batch = batching.batch_of(case)
    assert (batch["x"].shape, batch["other"].shape) == ((2, 2, 3), (3,))
    assert batch["x"].values[:, 1].tolist() == [[4, 5, 6], [2, 3, 1]]
    assert set(batching.features(case)) == {"vmap", batching.UNBATCHED, batching.LATER_AXIS}


def test_a_tangent_may_be_added_up_in_half_precision_only_where_the_result_may(call):
    ones = np.ones(64)
    scattered = call("index_add", "bfloat16", (1,), x=[0], dim=0, index=np.zeros(64, int), source=ones)
    narrow, wide = tangent(scattered), tangent(call("sum", "bfloat16", (1,), x=ones))
    assert narrow.error.item() > 64 * 64 * 2**-8 + wide.error.item() / 2
    assert wide.error.item() < 64 * 64 * 2**-8


def test_a_term_that_underflows_is_scaled_by_the_direction(call):
    found = derivatives(call("exp", x=[-10_000], upstream=(1,))).of_gradient("x")
    assert 1e-38 * 10_000 < found.error.item() < 1e-26


def test_the_second_derivative_at_the_crest_of_a_fast_wave_is_within_its_bound(call):
    case = call("sin", x=[15913.718], upstream=(1,))
    x = case.tensors["x"]
    right = -np.sin(x.values.astype(float)) * direction(x).values.astype(float) ** 2
    assert_holds(derivatives(case).of_result(0), right, abs(right) / 4)
