"""A ball holds what a correct kernel gives, and nothing that is clearly further off."""

import itertools
import operator

import numpy as np
import pytest
from hypothesis import strategies as st

from fuzzops.checks.compare import compare
from fuzzops.core import dtypes
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball, backward

from .arithmetic import (
    eps,
    every_float,
    exact,
    floats,
    flushed,
    folded,
    given,
    largest,
    mp,
    nearest,
    numbers,
    ordinary,
    randoms,
    sample,
    stored,
    tiny,
    working,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# With the ulps from which on a result is clearly wrong.
ARITHMETIC = {operator.add: 2, operator.sub: 2, operator.mul: 2, operator.truediv: 3}
FUNCTIONS = {"exp": 5, "log": 5, "sqrt": 5}
INF, NAN = np.inf, np.nan


def ball(values, dtype, error=None, tracked=False):
    """In extended precision, as for the second opinion that every failure needs."""
    made = Ball(np.array(values, np.clongdouble if dtype in dtypes.COMPLEX else np.longdouble), dtype, error)
    made.tracked = tracked
    return made


def verdict(result, answer):
    values = dtypes.convert(np.array(answer, complex), result.dtype)
    found = compare(0, result, Tensor(result.dtype, values.reshape(result.shape)))
    return {True: "right", False: "undecided"}[found] if isinstance(found, bool) else "wrong"


def assert_rejects(result, true, distance):
    for answer in (nearest(true + side * distance, result.dtype) for side in (1, -1)):
        assert not mp.isfinite(answer) or verdict(result, answer) == "wrong"


def assert_is_tight_around(result, true, ulps):
    dtype = result.dtype
    assert verdict(result, nearest(true, dtype)) == "right"
    assert_rejects(result, true, ulps * eps(dtype) * abs(true) + 2 * flushed(dtype))


@every_float
@given(data=st.data())
def test_arithmetic_on_any_numbers_is_held_to_a_few_ulps(dtype, data):
    a, b = data.draw(numbers(dtype) | st.just(0.0)), data.draw(numbers(dtype))
    for operation, ulps in ARITHMETIC.items():
        result = operation(ball(a, dtype), ball(b, dtype))
        assert_is_tight_around(result, operation(mp.mpf(a), mp.mpf(b)), ulps)


@every_float
@given(data=st.data())
def test_functions_are_held_to_a_few_ulps(dtype, data):
    for name, ulps in FUNCTIONS.items():
        x = data.draw(numbers(dtype, (-12, 10)) if name == "exp" else numbers(dtype, signs=(1,)))
        assert_is_tight_around(getattr(ball(x, dtype), name)(), getattr(mp, name)(x), ulps)


@pytest.mark.parametrize("dtype", dtypes.COMPLEX)
@given(random=randoms)
def test_complex_arithmetic_is_held_relative_to_the_modulus(dtype, random):
    a, b = sample(random, dtypes.PARTS[dtype], 2, 2) @ [1, 1j]
    for operation, ulps in ARITHMETIC.items():
        result, true = operation(ball(a, dtype), ball(b, dtype)), operation(mp.mpc(a), mp.mpc(b))
        assert verdict(result, true) == verdict(result, operation(*np.array([a, b], dtype))) == "right"
        off = 2 * ulps * eps(dtype) * abs(true)
        assert not off or verdict(result, true + off) == verdict(result, true - off * 1j) == "wrong"


@every_float
@given(data=st.data())
def test_a_program_that_rounds_each_step_stays_in_its_ball(dtype, data):
    """Whatever cancels, overflows or underflows on the way."""
    inputs = data.draw(st.lists(numbers(dtype) | ordinary(dtype), min_size=2, max_size=3))
    steps = [(ball(x, dtype), np.float64(x)) for x in inputs]
    for operation in data.draw(st.lists(st.sampled_from([*ARITHMETIC, *FUNCTIONS]), min_size=3, max_size=8)):
        (a, x), (b, y) = steps[-1], data.draw(st.sampled_from(steps))
        if operation in FUNCTIONS:
            result, answer = getattr(a, operation)(), getattr(np, operation)(x)
        else:
            result, answer = operation(b, a), operation(y, x)
        answer = np.copysign(stored([answer], dtype)[0], answer)
        assert verdict(result, answer) != "wrong"
        steps.append((result, answer))


@every_float
@given(data=st.data())
def test_the_errors_of_operands_are_passed_on_and_not_inflated(dtype, data):
    a, b = (data.draw(ordinary(dtype, signs=(1,))) for _ in range(2))
    da, db = (x * data.draw(st.sampled_from([0, 2.0**-20, 2.0**-6, 0.5])) for x in (a, b))
    first, second = ball(a, dtype, da or None), ball(b, dtype, db or None)
    xs, ys = ([mp.mpf(x) - dx, mp.mpf(x) + dx] for x, dx in ((a, da), (b, db)))
    found = [(op(first, second), itertools.starmap(op, itertools.product(xs, ys))) for op in ARITHMETIC]
    found += [(getattr(first, name)(), map(getattr(mp, name), xs)) for name in FUNCTIONS]
    for result, corners in found:
        centre = exact(result.value)
        reach = max(abs(corner - centre) for corner in corners)
        own = 5 * eps(dtype) * (abs(centre) + reach + 1)
        # The bound is itself computed in floats.
        assert reach * (1 - 1e-12) <= exact(result.error) <= reach * (1 + 1e-12) + own


@given(floats, floats, st.data())
def test_a_conversion_is_held_to_one_rounding(source, dtype, data):
    x = data.draw(numbers(source))
    result = ball(x, source).rounded_to(dtype)
    assert_is_tight_around(result, mp.mpf(x), 1.5)
    assert verdict(result, nearest(nearest(x, working(dtype)), dtype)) == "right"
    assert (result.error is None) == (nearest(x, dtype) == x)


@every_float
def test_a_conversion_rounds_the_edge_of_a_ball_too(dtype):
    result = ball(0, "float64", 1 + 0.75 * eps(dtype)).rounded_to(dtype)
    assert [verdict(result, 1 + ulps * eps(dtype)) for ulps in (1, 4)] == ["right", "wrong"]


@every_float
@given(number=st.floats(0.25, 4) | st.integers(-300, 300))
def test_a_python_number_may_or_may_not_be_rounded_first(dtype, number):
    result = ball(3, dtype) * number
    for operand in (mp.mpf(number), nearest(number, dtype)):
        assert verdict(result, nearest(3 * operand, dtype)) == "right"
    assert_is_tight_around(result, 3 * mp.mpf(number), 3)


@every_float
@given(data=st.data(), random=randoms)
def test_a_sum_of_any_numbers_in_any_order_is_in_the_ball(dtype, data, random):
    terms = data.draw(st.lists(numbers(dtype) | ordinary(dtype), min_size=2, max_size=6))
    wide = folded(operator.add, terms, working(dtype), random)
    assert verdict(ball(terms, dtype).sum((0,)), nearest(wide, dtype)) != "wrong"
    assert verdict(ball(terms, dtype).mean((0,)), nearest(wide / len(terms), dtype)) != "wrong"
    narrow = ball(terms, dtype).total(np.sum, len(terms), narrow=True)
    assert verdict(narrow, folded(operator.add, terms, dtype, random)) != "wrong"


@every_float
@given(count=st.integers(2, 40), random=randoms)
def test_sums_and_dot_products_are_held_to_the_size_of_their_terms(dtype, count, random):
    a, b = sample(random, dtype, 2, count)
    for result, terms in (
        (ball(a, dtype).sum((0,)), list(map(mp.mpf, a))),
        (ball(a, dtype).mean((0,)), [mp.mpf(x) / count for x in a]),
        (ball([a], dtype) @ ball(b[:, None], dtype), list(map(mp.fmul, a, b))),
    ):
        answer = folded(
            operator.add, [nearest(term, working(dtype)) for term in terms], working(dtype), random
        )
        assert verdict(result, nearest(answer, dtype)) == "right"
        share = (count / 2 + 5) * eps(working(dtype)) + 3 * eps(dtype)
        assert_rejects(result, mp.fsum(terms), share * mp.fsum(terms, absolute=True))


@every_float
def test_the_worst_order_of_a_sum_is_in_the_ball(dtype):
    """Each small term is lost by itself, and together they count."""
    terms = [1.0] + [eps(dtype) / 2] * 100
    assert verdict(ball(terms, dtype).total(np.sum, len(terms), narrow=True), 1) == "right"
    assert verdict(ball(terms, dtype).sum((0,)), 1) == ("right" if dtype == working(dtype) else "wrong")


@every_float
@given(random=randoms)
def test_a_dot_product_passes_on_the_errors_of_its_factors(dtype, random):
    a, b = np.abs(sample(random, dtype, 2, 4))
    result = ball([a], dtype, a / 4) @ ball(b[:, None], dtype, b[:, None] / 2)
    farthest = mp.fdot(a, b) * 1.25 * 1.5
    assert verdict(result, nearest(farthest, dtype)) == "right"
    assert verdict(result, nearest(farthest * (1 + 6 * eps(dtype)), dtype)) == "wrong"


@every_float
def test_small_whole_numbers_add_up_exactly(dtype):
    x = ball([[3, -7, 20]], dtype)
    assert (x.sum((1,)).error.item(), (x @ ball([[1], [2], [3]], dtype)).error.item()) == (0, 0)
    assert ball([2 / eps(dtype), 1], dtype).sum((0,)).error.item() >= 1
    assert ball([3, -7], dtype, 2.0**-30).sum((0,)).error.item() > eps(dtype)


FORMULAS = {
    "arithmetic": lambda x, y, _: (x * y + x) / y - y * 3,
    "an input that is used twice": lambda x, y, _: x * x / (x + y),
    "functions": lambda x, y, of: of.log(of.exp(x) + y) * of.sqrt(y),
}


@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
@given(dtype=floats, random=randoms)
def test_a_gradient_is_held_to_the_derivative(formula, dtype, random):
    x, y, upstream = np.abs(sample(random, dtype, 3))
    inputs = ball(x, dtype, tracked=True), ball(y, dtype, tracked=True)
    gradients = backward(formula(*inputs, Ball), ball(upstream, dtype))
    for source, orders in zip(inputs, ((1, 0), (0, 1)), strict=True):
        true = mp.diff(lambda x, y: formula(x, y, mp), (x, y), orders) * upstream
        assert verdict(gradients[source], nearest(true, dtype)) == "right"
        assert_rejects(gradients[source], true, 64 * eps(dtype) * upstream * (abs(true) + 1))


@every_float
@given(random=randoms)
def test_the_gradient_of_what_is_read_often_is_a_sum_in_any_order(dtype, random):
    upstream, x = sample(random, dtype, 12), ball([1.5], dtype, tracked=True)
    terms = list(map(mp.mpf, upstream))
    for result in (x.move(lambda a: a.repeat(12)), x + ball(np.zeros(12), dtype)):
        gradient = backward(result, ball(upstream, dtype))[x]
        assert verdict(gradient, folded(operator.add, terms, dtype, random)) == "right"
        assert_rejects(gradient, mp.fsum(terms), 9 * eps(dtype) * mp.fsum(terms, absolute=True))


@given(randoms)
def test_the_gradients_of_a_complex_matrix_product_are_conjugated(random):
    a, b, upstream = sample(random, "float32", 3, 2, 2, 2) @ [1, 1j]
    left, right = ball(a, "complex64", tracked=True), ball(b, "complex64", tracked=True)
    gradients = backward(left @ right, ball(upstream, "complex64"))
    a, b, upstream = (mp.matrix(matrix.tolist()) for matrix in (a, b, upstream))
    for source, true in ((left, upstream * b.H), (right, a.H * upstream)):
        assert verdict(gradients[source], true.tolist()) == "right"
        assert verdict(gradients[source], (true + 2e-5).tolist()) == "wrong"


@every_float
def test_an_overflow_is_demanded_only_where_it_is_certain(dtype):
    top = largest(dtype)
    certain, possible = ball(top, dtype) * 2, ball(top, dtype) * 1
    assert [verdict(certain, answer) for answer in (INF, top, -INF, NAN)] == ["right", *["wrong"] * 3]
    assert [verdict(possible, answer) for answer in (INF, top, top / 2)] == ["right", "right", "wrong"]
    assert [verdict(certain / 4, answer) for answer in (top / 2, INF)] == ["right", "undecided"]
    assert verdict(ball([top, top, -top, -top], dtype).sum((0,)), INF) == "undecided"
    assert verdict(ball([top / 8, top / 8, -top / 8], dtype).sum((0,)), INF) == "wrong"


@every_float
def test_only_what_is_subnormal_in_the_working_dtype_may_be_flushed(dtype):
    subnormal, normal = ball(tiny(dtype), dtype) / 4, ball(tiny(dtype), dtype) * 8
    assert verdict(subnormal, tiny(dtype) / 4) == "right"
    assert verdict(subnormal, 0) == ("wrong" if dtype == "float16" else "right")
    assert verdict(normal, 0) == "wrong"


@pytest.mark.parametrize(("dtype", "expected"), [("bfloat16", "right"), ("float32", "wrong")])
def test_only_a_bfloat16_dot_product_may_read_a_subnormal_as_zero(dtype, expected):
    assert verdict(ball([[tiny(dtype) / 2]], dtype) @ ball([[2.0**100]], dtype), 0) == expected


@every_float
@pytest.mark.parametrize(
    ("operation", "a", "b", "demanded"),
    [
        (operator.truediv, 1, 0, INF),
        (operator.truediv, 0, 0, NAN),
        (operator.mul, INF, 0, NAN),
        (operator.mul, INF, -2, -INF),
        (operator.sub, INF, INF, NAN),
        (operator.add, NAN, 1, NAN),
    ],
)
def test_what_ieee_arithmetic_demands_is_demanded(dtype, operation, a, b, demanded):
    result = operation(ball(a, dtype), ball(b, dtype))
    assert [answer for answer in (INF, -INF, NAN, 0) if verdict(result, answer) != "wrong"] == [demanded]


@every_float
def test_nothing_is_demanded_of_an_operand_whose_sign_is_in_doubt(dtype):
    doubtful = ball(0.25, dtype, 0.5)
    for result in (ball(1, dtype) / doubtful, doubtful * INF, doubtful.log(), (-doubtful).sqrt()):
        assert verdict(result, -7) == "undecided"


def test_an_error_stays_with_its_element():
    x = ball([[1, 2, 3]], "float32", [[0, 0.5, 0]]).undecided([False, False, True])
    assert x.swapaxes(0, 1).reshape((3,)).move(np.flip).error.tolist() == [INF, 0.5, 0]
    assert x.select(np.array([True, True, False]), 7).error.tolist() == [[0, 0.5, 0]]
