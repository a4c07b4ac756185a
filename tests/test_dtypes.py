import ml_dtypes
import numpy as np
import pytest

from fuzzops.core import dtypes
from fuzzops.core.literals import shortest


def test_bfloat16_rounds_as_ml_dtypes_does():
    bits = np.random.default_rng(0).integers(2**32, size=200_000, dtype=np.uint32)
    ties = bits & np.uint32(0xFFFF0000) | np.uint32(0x8000)
    values = np.concatenate([bits, ties]).view(np.float32)
    with np.errstate(all="ignore"):
        expected = values.astype(ml_dtypes.bfloat16).astype(np.float32)
    np.testing.assert_array_equal(dtypes.convert(values, "bfloat16"), expected)


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
def test_limits_are_those_of_the_format(dtype):
    info, form = ml_dtypes.finfo(dtype), dtypes.FORMATS[dtype]
    theirs = (info.eps, info.max, info.smallest_normal, info.smallest_subnormal)
    assert (form.eps, form.max, form.tiny, form.subnormal) == tuple(map(float, theirs))


@pytest.mark.parametrize(
    ("value", "dtype", "fits"),
    [
        (65504, "float16", True),
        (1e5, "float16", False),
        (np.inf, "float16", True),
        (255, "uint8", True),
        (-1, "uint8", False),
        (0.5, "int32", False),
        (np.nan, "int32", False),
        (2**63, "int64", False),
    ],
)
def test_fits(value, dtype, fits):
    assert dtypes.fits(value, dtype) == fits


def test_shortest_numbers():
    assert shortest([0.1, 65504, 2213.5], "float16") == [0.1, 65504.0, 2214.0]
    assert shortest([[1 / 3]], "float32") == [[0.33333334]]
