"""Fourier transforms and complex numbers."""

import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation, is_valid

COMPLEX = {"of": "complex64"}


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("fft", {"x": [0, 1], "n": 4}, [1, -1j, -1, 1j]),
        ("ifft", {"x": [0, 2, 0, 0], "norm": "ortho", **COMPLEX}, [1, 1j, -1, -1j]),
        ("rfft", {"x": [0, 4, 0, 0, 9], "n": 4, "norm": "forward"}, [1, -1j, -1]),
        ("ihfft", {"x": [0, 4, 0, 0]}, [1, 1j, -1]),
        # The imaginary parts of the first and the last frequency are ignored.
        ("irfft", {"x": [1 + 5j, -1j, -1 + 5j], **COMPLEX}, [0, 1, 0, 0]),
        ("hfft", {"x": [0, 1j], "n": 3, **COMPLEX}, [0, 3**0.5, -(3**0.5)]),
        ("fftn", {"x": [[1, 2], [3, 4]]}, [[10, -2], [-4, 0]]),
        ("rfftn", {"x": [[1], [1], [1]], "dim": (1, 0)}, [[3], [0]]),
        ("irfftn", {"x": [[10, -2], [-4, 0]], **COMPLEX}, [[1, 2], [3, 4]]),
        ("fftshift", {"x": [0, 1, -1]}, [-1, 0, 1]),
        ("ifftshift", {"x": [-1, 0, 1]}, [0, 1, -1]),
        ("complex", {"x": [1, 2], "imag": [3]}, [1 + 3j, 2 + 3j]),
        ("imag", {"x": [complex(np.nan, 2)], **COMPLEX}, [2]),
        ("angle", {"x": [-0.0, -2]}, [0, np.pi]),
        ("angle", {"x": [1j, complex(-1, -0.0)], **COMPLEX}, [np.pi / 2, -np.pi]),
        ("view_as_real", {"x": [1 + 2j], **COMPLEX}, [[1, 2]]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.shape == np.shape(expected)
    np.testing.assert_allclose(result.value, expected, atol=1e-12)
    assert np.all(result.radius < 1e-4)


def test_a_nan_leaves_only_its_own_transform_undecided(call):
    (result,) = Expectation(call("fft", x=[[1, np.nan], [1, 2]]), {}).outputs
    assert np.isfinite(result.error).tolist() == [[False, False], [True, True]]


def test_an_implied_length_of_zero_need_not_be_rejected(call):
    assert not is_valid(call("irfft", x=[1], probe="invalid count", **COMPLEX))
    assert is_valid(call("irfft", x=[1], n=0, probe="invalid count", **COMPLEX))
