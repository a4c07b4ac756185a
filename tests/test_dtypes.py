import ml_dtypes
import numpy as np
import pytest

from fuzzops.core import dtypes
from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.literals import shortest

FLOAT8 = DTYPES["float8_e5m2"]
EMULATED = pytest.mark.parametrize(
    "record", [DTYPES[name] for name in ("bfloat16", *dtypes.FLOAT8)], ids=lambda record: record.name
)


def every_value(record):
    """As an array of ml_dtypes, and in the record's NumPy dtype."""
    theirs = np.arange(256**record.itemsize, dtype=f"u{record.itemsize}").view(record.name)
    with np.errstate(invalid="ignore"):
        return theirs, theirs.astype(record.numpy_dtype)


def assert_identical(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(actual)[numbers], np.signbit(expected)[numbers])


def test_bfloat16_rounds_as_ml_dtypes_does():
    bits = np.random.default_rng(0).integers(2**32, size=200_000, dtype=np.uint32)
    ties = bits & np.uint32(0xFFFF0000) | np.uint32(0x8000)
    values = np.concatenate([bits, ties]).view(np.float32)
    with np.errstate(all="ignore"):
        expected = values.astype(ml_dtypes.bfloat16).astype(np.float32)
    np.testing.assert_array_equal(dtypes.convert(values, "bfloat16"), expected)


@EMULATED
def test_a_record_rounds_as_ml_dtypes_does(record):
    """Every value, every tie, the neighbours of both, and random bits."""
    values = every_value(record)[1]
    finite = np.unique(values[np.isfinite(values)]).astype(np.float64)
    past = 2 * finite[-1] - finite[-2]
    ties = ((np.append(-past, finite) + np.append(finite, past)) / 2).astype(np.float32)
    random = np.random.default_rng(0).integers(2**32, size=50_000, dtype=np.uint32).view(np.float32)
    with np.errstate(all="ignore"):
        near = [np.nextafter(some, np.float32(end)) for some in (values, ties) for end in (-np.inf, np.inf)]
        given = np.concatenate([values, ties, *near, random])
        expected = given.astype(record.name).astype(np.float32)
    assert_identical(dtypes.rounding(record)(given), expected)
    assert_identical(dtypes.rounding(record)(np.array(1 + 2**-10, np.float32)), np.array(1, np.float32))


@EMULATED
def test_a_record_has_the_bytes_of_ml_dtypes(record):
    theirs, ours = every_value(record)
    assert_identical(dtypes.from_bytes(theirs.view(np.uint8), record), ours)
    numbers = ~np.isnan(ours)
    assert dtypes.as_bytes(ours[numbers], record).tobytes() == theirs[numbers].tobytes()
    assert np.isnan(dtypes.from_bytes(dtypes.as_bytes(np.float32([np.nan]), record), record)).all()


@pytest.mark.parametrize("record", [DTYPES["bfloat16"], FLOAT8], ids=lambda record: record.name)
@pytest.mark.parametrize("toward", [-np.inf, -1, 0, np.inf, np.nan])
def test_a_record_steps_as_ml_dtypes_does(record, toward):
    theirs, ours = every_value(record)
    with np.errstate(all="ignore"):
        expected = np.nextafter(theirs, np.float32(toward).astype(record.name)).astype(np.float32)
    assert_identical(dtypes.next_after(ours, np.float32(toward), record), expected)


@pytest.mark.parametrize("record", [DTYPES[name] for name in dtypes.STORED], ids=lambda record: record.name)
def test_a_record_has_the_size_of_its_name(record):
    assert record.itemsize == np.dtype(record.name).itemsize


def test_integers_have_the_ranges_of_numpy():
    expected = {name: (np.iinfo(name).min, np.iinfo(name).max) for name in dtypes.INTEGERS}
    assert expected | {"bool": (0, 1)} == dtypes.RANGES


@pytest.mark.parametrize(
    "record", [*map(DTYPES.get, dtypes.FLOATS + dtypes.FLOAT8)], ids=lambda record: record.name
)
def test_limits_are_those_of_the_format(record):
    info, form = ml_dtypes.finfo(record.name), record.format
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
