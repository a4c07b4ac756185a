"""Known values of the further special functions, the windows and the short-time Fourier transform."""

import math

import mpmath
import numpy as np
import pytest
from scipy import signal, special

from fuzzops.core import catalogue
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation, is_valid

inf, nan, pi = np.inf, np.nan, math.pi
APERY = 1.2020569031595942


def result_of(call, op, of="float64", **args):
    return Expectation(call(op, of=of, **args), {}).outputs[0]


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("zeta", {"x": [2, 3, 4, 1, 0.5], "other": 1}, [pi**2 / 6, APERY, pi**4 / 90, inf, nan]),
        ("zeta", {"x": 2, "other": [0.5, -0.5, -3, inf]}, [pi**2 / 2, 4 + pi**2 / 2, inf, 0]),
        ("zeta", {"x": [3, 2.5], "other": -1.5}, [7 * APERY - 8 - 8 / 27, nan]),
        ("zeta", {"x": [2], "other": -1e15 - 0.5}, [pi**2]),
        ("polygamma", {"x": [1, 0.5], "n": 2}, [-2 * APERY, -14 * APERY]),
        ("polygamma", {"x": [1], "n": 0}, [-np.euler_gamma]),
        ("mvlgamma", {"x": [1.5], "p": 2}, [math.log(pi / 2)]),
        ("igamma", {"x": [1, 0.5, 3], "other": [2, 4, inf]}, [1 - math.exp(-2), math.erf(2), 1]),
        ("igammac", {"x": [2, -1], "other": [50, 1]}, [51 * math.exp(-50), nan]),
        ("erfcx", {"x": [-1, 1e200]}, [math.e * math.erfc(-1), 1e-200 / math.sqrt(pi)]),
        ("ndtr", {"x": [0, -10 * math.sqrt(2)]}, [0.5, math.erfc(10) / 2]),
        ("ndtri", {"x": [0.975, 0, 2]}, [1.959963984540054, -inf, nan]),
        ("log_ndtr", {"x": [0, -1e100]}, [-math.log(2), -5e199]),
        ("entr", {"x": [0.5, 0, -1]}, [math.log(2) / 2, 0, -inf]),
        ("xlog1py", {"x": [2, 0, 0], "other": [1e-30, -1, nan]}, [2e-30, 0, nan]),
        ("logaddexp2", {"x": [3, -inf], "other": [3, 2]}, [4, 2]),
        ("float_power", {"x": [2], "other": [-100], "of": "int8"}, [2.0**-100]),
        ("airy_ai", {"x": [0, inf, -inf]}, [3 ** (-2 / 3) / math.gamma(2 / 3), 0, 0]),
        ("bessel_j1", {"x": [2**-40, -inf]}, [2**-41, 0]),
        ("modified_bessel_k0", {"x": [2**-1074]}, [1075 * math.log(2) - np.euler_gamma]),
        ("spherical_bessel_j0", {"x": [0, pi / 2, inf]}, [1, 2 / pi, 0]),
        ("chebyshev_polynomial_t", {"x": [2], "n": [0, 1, 3]}, [1, 2, 26]),
        ("chebyshev_polynomial_u", {"x": [1, nan], "n": 7}, [8, nan]),
        ("chebyshev_polynomial_v", {"x": [-1, 1], "n": 3}, [-7, 1]),
        ("shifted_chebyshev_polynomial_w", {"x": [0, 1], "n": 3}, [-1, 7]),
        ("hermite_polynomial_h", {"x": [2], "n": 3}, [40]),
        ("hermite_polynomial_he", {"x": [2], "n": 4}, [-5]),
        ("laguerre_polynomial_l", {"x": [3], "n": 2}, [-0.5]),
        ("legendre_polynomial_p", {"x": [0.5], "n": 3}, [-7 / 16]),
        ("sgn", {"x": [3 - 4j, 0], "of": "complex128"}, [0.6 - 0.8j, 0]),
        ("polar", {"x": [2], "angle": [pi / 6]}, [math.sqrt(3) + 1j]),
    ],
)
def test_right_values(call, op, args, expected):
    result = result_of(call, op, **args)
    np.testing.assert_allclose(result.value, expected, rtol=1e-13)
    assert np.isfinite(result.radius).all()


def test_zeta_is_summed_to_a_few_ulps_over_its_range(call):
    x, q = np.array([[1 + 2**-20], [1.5], [4], [19], [40]]), np.array([1e-3, 0.7, 5, 13, 60, 1e4])
    np.testing.assert_allclose(result_of(call, "zeta", x=x, other=q).value, special.zeta(x, q), rtol=3e-15)


def test_a_dispute_about_an_incomplete_gamma_function_is_settled_to_the_last_place():
    a, x = (Ball(np.array(number, np.longdouble), "float64") for number in (0.5006, 1.013))
    with np.errstate(all="ignore"):
        settled = catalogue.ops()["igammac"].reference(a, x, answers=(np.array(7.0),))
    expected = mpmath.gammainc(0.5006, 1.013, regularized=True)
    assert float(settled.value) == pytest.approx(float(expected), rel=4e-16, abs=0)


@pytest.mark.parametrize(("op", "x"), [("legendre_polynomial_p", 0.9), ("laguerre_polynomial_l", 3.0)])
def test_the_bound_of_a_recurrence_does_not_grow_exponentially(call, op, x):
    result = result_of(call, op, "float32", x=[x], n=120)
    assert 0 < result.radius[0] < 2e-3


def test_frexp_splits_a_subnormal(call):
    mantissa, exponent = Expectation(call("frexp", x=[-3 * 2.0**-149, 0, 8]), {}).outputs
    assert (mantissa.value.tolist(), exponent.value.tolist()) == ([-0.75, 0, 0.5], [-147, 0, 4])


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ("hann", "hamming", "bartlett", "blackman", "nuttall", "cosine")),
        ("kaiser", {"beta": 5.0}),
        ("gaussian", {"std": 2.0}),
        ("exponential", {"center": None, "tau": 3.0}),
        ("general_hamming", {"alpha": 0.75}),
        ("general_cosine", {"a": (1.0, 1.93, 1.29)}),
    ],
)
def test_the_windows_are_scipys(call, name, options, periodic):
    result = result_of(call, f"{name}_window", window_length=7, dtype="float64", periodic=periodic, **options)
    expected = getattr(signal.windows, name)(7, **options, sym=not periodic)
    np.testing.assert_allclose(result.value, expected, atol=1e-14)


def test_stft_transforms_each_frame(call):
    result = result_of(call, "stft", x=[1, 2, 3, 4, 5, 6], n_fft=4, hop_length=2, center=False)
    np.testing.assert_allclose(result.value, [[10, 18], [-2 + 2j, -2 + 2j], [-2, -2]])


@pytest.mark.parametrize("n_fft", [7, 8])
def test_istft_undoes_stft(call, n_fft):
    x, framing = np.sin(np.arange(20.0)), {"n_fft": n_fft, "hop_length": 2, "normalized": True}
    spectra = result_of(call, "stft", x=x, **framing).value
    restored = result_of(call, "istft", "complex128", x=spectra, length=20, **framing)
    np.testing.assert_allclose(restored.value, x, atol=1e-14)


def test_istft_needs_a_window_over_every_point(call):
    framing = {"x": np.ones((3, 2)), "n_fft": 4, "hop_length": 1, "win_length": 2, "of": "complex64"}
    assert is_valid(call("istft", **framing))
    assert not is_valid(call("istft", center=False, **framing))
