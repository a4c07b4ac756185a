"""Each allowance covers the kernel that it is made for, and has a ceiling. test_ball.py has the basic ones.

A ceiling is a small multiple of the textbook bound. A rule that leaves a result undecided is shown an
input on which a kernel does go wrong, and one near it on which none does.
"""

import itertools
import math
import operator

import numpy as np
import pytest
import scipy.fft
import scipy.linalg
import scipy.special
from hypothesis import strategies as st

from fuzzops.core.limits import COMPOSED, FAST_MATH, TF32
from fuzzops.reference import bounds
from fuzzops.reference.bounds import (
    composite,
    convolution,
    fourier,
    linalg,
    opaque,
    pointwise,
    products,
    profiles,
    reductions,
    resampling,
    stacking,
)

from .arithmetic import (
    eps,
    every_float,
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

A = np.array
INF, NAN = np.inf, np.nan
full_floats = st.sampled_from(["float32", "float64"])


def assert_covers(allowance, error, ceiling):
    assert abs(error) <= float(np.asarray(allowance).item()) <= ceiling


def root_of_range(dtype, degree):
    return largest(dtype) ** (1 / degree)


class TestCommon:
    @every_float
    @given(data=st.data())
    def test_one_rounding(self, dtype, data):
        x = data.draw(numbers("float64", (-13, 15)))
        lost, ulp = nearest(x, dtype) - x, eps(dtype) * abs(x)
        assert_covers(bounds.jitter(A(x), dtype), lost, ulp)
        assert_covers(bounds.close(A(x), dtype), 4 * lost, 5 * ulp + flushed(dtype))
        if lost:
            assert_covers(bounds.representation(A(x), dtype), lost, 0.51 * ulp)

    @every_float
    def test_underflow(self, dtype):
        assert_covers(
            bounds.underflow(dtype), max(tiny(working(dtype)), tiny(dtype) * eps(dtype)), flushed(dtype)
        )

    def test_what_is_not_finite_has_no_size(self):
        assert bounds.finite_magnitude(A([-2, INF, NAN, 3j])).tolist() == [2, 0, 0, 3]

    @given(floats, st.integers(2, 30), randoms)
    def test_a_sum_that_starts_from_a_large_term(self, dtype, count, random):
        start, terms = stored([100 * random.uniform(1, 2)], dtype)[0], sample(random, dtype, count)
        total = mp.mpf(start)
        for term in terms:
            total = nearest(total + term, working(dtype))
        own = count * eps(working(dtype)) * np.abs(terms).sum()
        lost = max(abs(nearest(total, dtype) - start - mp.fsum(terms)) - own, 0)
        ceiling = (count * eps(working(dtype)) + 2 * eps(dtype)) * start
        assert_covers(bounds.carried_term(A(start), count, dtype), lost, ceiling)

    @every_float
    @given(count=st.integers(2, 10), random=randoms)
    def test_a_product_in_any_order(self, dtype, count, random):
        factors = sample(random, dtype, count)
        true = mp.fprod(factors)
        lost = folded(operator.mul, factors, dtype, random) - true
        assert not bounds.product_is_unsafe(factors, (0,), dtype)
        assert_covers(
            bounds.multiplied(A(float(true)), count, dtype), lost, 2 * count * eps(dtype) * abs(true)
        )

    @every_float
    def test_what_may_leave_the_range(self, dtype):
        top, root, cube = largest(dtype), root_of_range(dtype, 2), root_of_range(working(dtype), 3)
        sums = A([[top, top, -top], [top / 4, top / 4, INF]])
        assert bounds.sum_is_unsafe(sums, (1,), dtype).ravel().tolist() == [True, False]
        factors = A([[2 * root, root, 1 / root], [1 / root, 1 / root, root], [root / 4, root / 4, 0]])
        assert bounds.product_is_unsafe(factors, (1,), dtype).ravel().tolist() == [True, True, False]
        cubed = A([2 * cube, 1 / cube, cube / 32, 32 / cube])
        assert bounds.cube_is_unsafe(cubed, dtype).tolist() == [True, True, False, False]
        errors = A([4, 1]) * eps(dtype) * top
        assert bounds.terms_may_overflow(errors, dtype).tolist() == [True, False]


class TestComposite:
    @given(st.floats(1e-12, 1e6))
    def test_an_attribute(self, number):
        assert_covers(
            composite.attribute(number), nearest(number, "float32") - number, eps("float32") * number
        )

    @given(st.floats(0.25, 4), st.sampled_from([-1.5, 0.5, 3]), st.sampled_from([0, 2.0**-10]))
    def test_a_power(self, base, exponent, doubt):
        corners = itertools.product((base - 0.125, base + 0.125), (exponent - doubt, exponent + doubt))
        reach = max(abs(mp.power(*corner) - mp.power(base, exponent)) for corner in corners)
        allowance = composite.of_power(A(base), 0.125, 0, A(exponent), doubt)
        # It is of first order: the product of the two errors is left to the rounding of the result.
        assert allowance == pytest.approx(float(reach), rel=1e-12 + 32 * doubt)

    @given(floats, st.floats(-20, 0))
    def test_a_term_that_is_added_to_one(self, dtype, z):
        naive = nearest(mp.log(nearest(1 + nearest(mp.exp(z), dtype), dtype)), dtype)
        assert_covers(composite.beside_one(dtype), naive - mp.log1p(mp.exp(z)), 4 * eps(dtype))

    @every_float
    def test_coarse_functions(self, dtype):
        assert_covers(composite.fast_exp(dtype), 20 * eps(working(dtype)), 32 * eps(working(dtype)))

    @every_float
    def test_safe_sizes(self, dtype):
        degree, safe = 2 if dtype == "float16" else 5, mp.mpf(2) ** composite.safe_exponent(dtype)
        assert safe**degree <= largest(dtype) < (4 * safe) ** degree
        assert 2.0**-8 < composite.safe_factor(dtype) ** 2 * eps(dtype) < 2.0**-4
        variances, weights = A([0, 0.125, 0.125]), A([1, largest(dtype) / 4, 100])
        assert composite.quotient_is_unsafe(weights, variances, dtype).tolist() == [True, True, False]


class TestConvolution:
    @given(full_floats, randoms)
    def test_a_convolution_by_transforms(self, dtype, random):
        """A small element takes on the error of the large ones in its tile."""
        x, weight = sample(random, dtype, 16) * ([1024] + [1] * 15), sample(random, dtype, 3)
        spectra = (scipy.fft.rfft(operand.astype(dtype), 32) for operand in (x, weight))
        found = scipy.fft.irfft(operator.mul(*spectra))[2:16]
        lost = max(abs(mp.fdot(x[n : n + 3], weight[::-1]) - float(found[n])) for n in range(14))
        size = np.abs(weight).sum()
        assert_covers(convolution.mixed(x, dtype, (3,)) * size, lost, 5 * eps(dtype) * abs(x[0]) * size)
        assert 8 <= convolution.mixed(x, dtype, (3, 3)) / convolution.mixed(x, dtype, (3,)) <= 16

    @pytest.mark.parametrize(("x", "unsafe"), [(1e37, True), (INF, True), (NAN, True), (1e33, False)])
    def test_what_may_leave_the_range(self, x, unsafe):
        assert convolution.transform_is_unsafe(A([x]), A([2.0]), 9, "float32") == unsafe


class TestFourier:
    @given(full_floats, st.sampled_from([1, 2, 7, 12, 16, 17]), st.sampled_from([1, 0.25]), randoms)
    def test_a_transform(self, dtype, length, scale, random):
        signal, roots = sample(random, dtype, length), mp.unitroots(length)
        true = [mp.fdot(signal, [roots[-k * n % length] for n in range(length)]) for k in range(length)]
        found = scipy.fft.fft(signal.astype(dtype)).tolist()
        lost = max(map(abs, map(operator.sub, true, found)))
        ceiling = 4 * (1 + math.log2(length)) * eps(dtype) * mp.norm(true)
        assert_covers(fourier.spectrum(signal, (0,), scale, dtype), scale * lost, scale * ceiling)

    def test_only_a_row_that_may_overflow_is_undecided(self):
        error = fourier.spectrum(A([[2e38, 2e38], [NAN, 1], [1e35, 1e35], [0, 0]]), (1,), 1, "float32")
        assert np.isfinite(error).ravel().tolist() == [False, False, True, True]


class TestLinalg:
    @given(full_floats, st.integers(1, 5), randoms)
    def test_backward_errors(self, dtype, size, random):
        matrix = sample(random, dtype, size, size)
        true = mp.matrix(matrix.tolist())

        def residual(*factors):
            product = math.prod(mp.matrix(factor.tolist()) for factor in factors)
            return mp.mnorm(product - true, "f") / mp.mnorm(true, "f")

        for factors in (scipy.linalg.lu(matrix.astype(dtype)), scipy.linalg.qr(matrix.astype(dtype))):
            assert_covers(linalg.direct(size, dtype), residual(*factors), (8 + 4 * size) * eps(dtype))
        u, singular, vh = scipy.linalg.svd(matrix.astype(dtype))
        lost = residual(u, np.diag(singular), vh)
        assert_covers(linalg.iterative(size, dtype), lost, (128 + 8 * size) * eps(dtype))

    @given(full_floats, st.integers(1, 4), randoms)
    def test_a_determinant(self, dtype, size, random):
        matrix = sample(random, dtype, size, size)
        singular, share = scipy.linalg.svdvals(matrix), linalg.direct(size, dtype)
        lost = float(scipy.linalg.det(matrix.astype(dtype))) - mp.det(matrix.tolist())
        assert_covers(
            linalg.of_determinant(singular, share, dtype), lost, 4 * size * share * singular[0] ** size
        )

    @pytest.mark.parametrize("dtype", ["float32", "float64"])
    def test_what_may_leave_the_range(self, dtype):
        low, high = map(mp.mpf, linalg.safe_range(dtype))
        assert low**5 < tiny(dtype) < low**3 and high**3 < largest(dtype) < high**5
        assert linalg.of_determinant(np.full(2, root_of_range(dtype, 2)), eps(dtype), dtype) == INF
        assert largest(dtype) / 16 < linalg.any_finite(dtype) < largest(dtype) / 4


class TestOpaque:
    @given(floats, randoms)
    def test_nudged_inputs_show_what_rounding_them_costs(self, dtype, random):
        x = A([random.uniform(1, 4)])
        nudged = [opaque.nudged(x, dtype, seed, 0) for seed in range(opaque.NUDGES)]
        assert all(0 < abs(moved - x) <= 2 * eps(dtype) * x for moved in nudged)
        lost = mp.exp(nearest(x[0], dtype)) - mp.exp(x[0])
        ceiling = 24 * eps(dtype) * x[0] * mp.exp(x[0])
        assert_covers(opaque.movement(np.exp(x), map(np.exp, nudged)), lost, ceiling)

    def test_a_result_that_changes_its_kind_is_undecided(self):
        assert opaque.movement(A([1.0, 1.0]), [A([NAN, 1.0])]).tolist() == [INF, 0]
        assert opaque.movement(A([1.0]), [A([1.0, 1.0])]).tolist() == [INF]

    @pytest.mark.parametrize(
        ("dtype", "share"), [("float16", 0.02), ("bfloat16", 0.1), ("float32", 2e-4), ("float64", 3e-7)]
    )
    def test_the_tolerance_follows_the_largest_element(self, dtype, share):
        small, _, infinite = opaque.tolerance(A([0, -100, INF]), dtype, 100)
        assert_covers(small, 4 * eps(dtype) * 100, share * 100)
        assert infinite == INF

    @pytest.mark.parametrize(
        ("values", "extreme", "unsafe", "crowded"),
        [
            ([0, 1, -2], False, False, False),
            ([1e6, 1], False, False, False),
            ([1e10, 1], True, True, False),
            ([1e-10, 1], False, True, False),
            ([1e-10], True, True, False),
            ([1, -1.001, 2], False, False, True),
        ],
    )
    def test_what_cannot_be_seen_from_outside(self, values, extreme, unsafe, crowded):
        assert opaque.is_extreme(A(values), "float32") == extreme
        assert opaque.backward_is_unsafe(A(values), "float32") == unsafe
        assert opaque.is_crowded(A(values)) == crowded


class TestPointwise:
    @given(st.floats(-4, 4), st.floats(1e-6, 0.5))
    def test_an_argument_that_is_off(self, x, radius):
        reach = max(abs(mp.cos(x + step * mp.mpf(radius) / 4) - mp.cos(x)) for step in range(-4, 5))
        assert pointwise.of_argument(np.cos, A(x), radius) == pytest.approx(float(reach), abs=1e-14)

    @every_float
    @given(data=st.data())
    def test_functions(self, dtype, data):
        x = data.draw(ordinary(dtype))
        for true, found, terms, series, ulps in (
            (mp.tanh(x), np.tanh(A(x, working(dtype))), None, False, 5),
            (mp.erfc(x), scipy.special.erfc(A(x, working(dtype))), None, True, 21),
            (1 + mp.erf(x), 1 + nearest(mp.erf(x), dtype), A(1.0), False, 5),
        ):
            allowance = pointwise.of_function(A(float(true)), 0.0, terms, dtype, series)
            ceiling = ulps * eps(dtype) * (abs(true) + (terms is not None)) + flushed(dtype)
            assert_covers(allowance, nearest(float(found), dtype) - true, ceiling)

    @every_float
    def test_attributes_and_scalings(self, dtype):
        held = "float32" if dtype == "float64" else dtype
        assert_covers(pointwise.of_attribute(A(0.1), dtype), nearest(0.1, held) - 0.1, 0.1 * eps(held))
        assert pointwise.of_attribute(A(0.5), dtype) is None
        assert_covers(pointwise.of_scaling(A(12.3), dtype), nearest(12.3, dtype) - 12.3, 25 * eps(dtype))
        assert pointwise.of_scaling(A(12.5), dtype) == 0


class TestProducts:
    @every_float
    @given(data=st.data())
    def test_a_matrix_that_is_scaled_first(self, dtype, data):
        x, scale = data.draw(numbers(dtype)), data.draw(st.sampled_from([0.001, 0.3, -3.0]))
        allowance, scaled = products.scaled_first(A(x), scale, dtype), nearest(mp.mpf(x) * scale, dtype)
        if abs(x * scale) > largest(dtype):
            assert allowance == INF
        elif x * scale:
            ceiling = 2 * eps(dtype) * abs(x) + flushed(dtype) / abs(scale)
            assert_covers(allowance, scaled / scale - x, ceiling)

    @given(floats, st.integers(1, 12), randoms)
    def test_a_contraction_in_any_order(self, dtype, count, random):
        rows = sample(random, dtype, count, 3)
        terms = [folded(operator.mul, row, dtype, random) for row in rows]
        true, size = mp.fsum(map(mp.fprod, rows)), np.abs(rows).prod(1).sum()
        reach = np.maximum(np.abs(rows), 1).prod(1).sum()
        allowance = products.contracted(A(float(true)), size, reach, count, 3, dtype, False)
        lost = nearest(folded(operator.add, terms, working(dtype), random), dtype) - true
        assert_covers(allowance, lost, (count * eps(working(dtype)) + 5 * eps(dtype)) * size)

    @given(floats, st.integers(1, 8), st.sampled_from([1, 2, 3]), randoms)
    def test_a_distance_and_its_slope(self, dtype, count, p, random):
        b, a = np.abs(sample(random, dtype, 2, count)) * [[-1], [1]]
        differences = [mp.mpf(x) - y for x, y in zip(a, b, strict=True)]
        powers = [nearest(nearest(difference, dtype) ** p, dtype) for difference in differences]
        true, found = mp.fsum(d**p for d in differences), folded(operator.add, powers, dtype, random)
        error, ulps = products.of_power_sum(A(float(true)), count, p, dtype), count + p + 5
        assert_covers(error, found - true, ulps * eps(dtype) * true)

        distance, root = mp.root(true, p), nearest(found ** nearest(mp.mpf(1) / p, dtype), dtype)
        error = products.of_root(A(float(true)), error, p, dtype)
        assert_covers(error, root - distance, (ulps + 10) * eps(dtype) * distance)

        slope, drift = (differences[0] / distance) ** (p - 1), 4 * eps(dtype)
        found = nearest(nearest(differences[0] / (distance * (1 - drift)), dtype) ** (p - 1), dtype)
        ceiling = 64 * eps(dtype) * slope + flushed(dtype) ** 0.5
        assert_covers(products.of_slope(A(float(slope)), A(drift), p, dtype), found - slope, ceiling)

    @pytest.mark.parametrize(
        ("values", "error", "is_exact"),
        [([3, -1024], None, True), ([3, 2048], None, False), ([0.5], None, False), ([3], A([0.1]), False)],
    )
    def test_what_adds_exactly(self, values, error, is_exact):
        assert products.adds_exactly(A(values), error, "float16") == is_exact

    def test_what_may_leave_the_range(self):
        assert products.regrouping_is_unsafe(A([6e4, 3e4]), [A([1.0])], "float16").tolist() == [True, False]
        beside_nothing = [products.regrouping_is_unsafe(A(0), [A([]), A([x])], "float16") for x in (NAN, 5)]
        assert beside_nothing == [True, False]
        assert products.of_power_sum(A(65500.0), 2, 2, "float16") == INF
        assert products.of_slope(A(1.0), A(0.5), 2, "float16") == INF


class TestProfiles:
    @given(numbers("float32", (-140, 120), signs=(1,)))
    def test_tf32_may_cut_off_all_but_ten_bits(self, x):
        kept = float((A(x, "float32").view("uint32") >> np.uint32(13) << np.uint32(13)).view("float32"))
        with profiles.allowing((TF32,)):
            assert_covers(
                profiles.of_factor(A(x), "float32"), x - kept, x if x < tiny("float32") else x / 1000
            )
            assert profiles.of_factor(A(x), "float64") == profiles.of_function(A(x), "float32") == 0
        assert profiles.of_factor(A(x), "float32") == 0

    @given(st.floats(0.01, 50))
    def test_fast_functions(self, x):
        """A fast exp is a power of two, and a fast tanh has the precision of float16."""
        scaled = nearest(x * nearest(1 / mp.ln2, "float32"), "float32")
        assert_covers(profiles.of_argument(A(x)), scaled * mp.ln2 - x, 4 * eps("float32") * x)
        true = mp.tanh(x)
        with profiles.allowing((FAST_MATH,)):
            allowance = profiles.of_function(A(float(true)), "float32")
            assert_covers(allowance, nearest(true, "float16") - true, true / 1000)
            assert profiles.of_function(A(x), "float64") == profiles.of_factor(A(x), "float32") == 0
        assert profiles.of_function(A(x), "float32") == 0

    def test_a_profile_ends_with_its_block(self):
        with profiles.allowing((COMPOSED,)):
            assert profiles.is_composed()
        assert not profiles.is_composed()


class TestReductions:
    @given(full_floats, st.data(), st.sampled_from([1 / 3, 0.7, 1.1]))
    def test_a_rounded_exponent(self, dtype, data, exponent):
        base = data.draw(numbers(dtype, (-60, 60), signs=(1,)))
        true = mp.power(base, exponent)
        allowance = reductions.of_rounded_exponent(A(float(true)), exponent, dtype)
        lost = mp.power(base, nearest(exponent, dtype)) - true
        assert_covers(allowance, lost, eps(dtype) * true * (2 * abs(mp.log(true)) + 1))

    @given(floats, st.integers(2, 12), st.sampled_from([1, 64]), randoms)
    def test_a_logarithm_of_a_sum_in_any_order(self, dtype, count, scale, random):
        terms = scale * sample(random, dtype, count)
        true = mp.log(mp.fsum(map(mp.exp, terms)))
        found = folded(lambda a, b: mp.log(mp.exp(a) + mp.exp(b)), terms, working(dtype), random)
        ceiling = (count * eps(working(dtype)) + 4 * eps(dtype)) * (abs(true) + 4)
        assert_covers(
            reductions.log_summed(A(float(true)), count, dtype), nearest(found, dtype) - true, ceiling
        )

    @every_float
    @given(data=st.data(), random=randoms)
    def test_a_running_product_in_any_grouping(self, dtype, data, random):
        wild = data.draw(st.lists(numbers(dtype) | ordinary(dtype), min_size=2, max_size=4))
        for factors in (wild, sample(random, dtype, 6).tolist()):
            runs = list(map(mp.mpf, factors))
            while len(runs) > 1:
                place = random.randrange(len(runs) - 1)
                runs[place : place + 2] = [nearest(runs[place] * runs[place + 1], dtype)]
            wide, true = A(factors, np.longdouble), mp.fprod(factors)
            allowance = float(reductions.running_product(wide.cumprod(), wide, 0, dtype)[-1])
            assert allowance == INF or abs(runs[0] - true) <= allowance
        assert allowance <= 8 * eps(dtype) * abs(true)

    @given(full_floats, st.floats(0.001, 1), st.integers(1, 1000))
    def test_the_position_of_a_quantile(self, dtype, q, length):
        true = mp.mpf(q) * (length - 1)
        lost = nearest(nearest(q, dtype) * (length - 1), dtype) - true
        assert_covers(reductions.of_position(A(q), length, dtype), lost, 3 * eps(dtype) * true)
        assert reductions.of_position(A(0.25), length, dtype) == 0


class TestResampling:
    @given(floats, st.integers(1, 100), st.integers(1, 100), st.integers(0, 99))
    def test_a_coordinate(self, dtype, source, size, place):
        ratio = nearest(1 / nearest(mp.mpf(size) / source, dtype), dtype)
        found = nearest(nearest(ratio * (place + 0.5), dtype) - 0.5, dtype)
        true = mp.mpf(source) / size * (place + 0.5) - 0.5
        terms = float(true) + 1
        assert_covers(resampling.of_coordinate(terms, dtype), found - true, 3 * eps(dtype) * terms)

    @given(floats, randoms)
    def test_weights(self, dtype, random):
        t = nearest(random.random(), dtype)
        assert_covers(resampling.of_weight(dtype, cubic=False), nearest(1 - t, dtype) - (1 - t), eps(dtype))
        outer, found = [-0.75, 3.75, -6, 3], 0
        for coefficient in outer:
            found = nearest(nearest(found * nearest(1 + t, dtype), dtype) + coefficient, dtype)
        assert_covers(
            resampling.of_weight(dtype, cubic=True), found - mp.polyval(outer, 1 + t), 16 * eps(dtype)
        )

    @given(floats, st.integers(1, 20), randoms)
    def test_a_scatter_in_the_dtype_itself(self, dtype, count, random):
        terms = sample(random, "float64", count)
        lost, size = (
            folded(operator.add, stored(terms, dtype), dtype, random) - mp.fsum(terms),
            sum(abs(terms)),
        )
        assert_covers(resampling.scattered(size, count, dtype), lost, count * eps(dtype) * size)

    def test_what_may_leave_the_range(self):
        unsafe = resampling.difference_is_unsafe(A([-2e38, NAN, 5e37]), "float32")
        assert unsafe.tolist() == [True, True, False]


class TestStacking:
    def test_each_case_has_the_bound_that_it_has_alone(self):
        rows = A([[1.0, 2.0], [1.0, 0.1], [3.0, 4.0]])

        def error(terms):
            sums, whole = terms.sum(1), bounds.whole_by_case(terms, None)
            return bounds.summed(sums, sums, None, 2, "float32", "float32", whole).tolist()

        alone = [error(row[None])[0] for row in rows]
        with stacking.of(len(rows)):
            assert error(rows) == alone
        assert [bound > 0 for bound in alone] == [False, True, False]
        assert min(error(rows)) > 0
