"""Dtypes by name: tables that follow from their records, and the conversion of values.

A worker may have nothing but NumPy. So the values of a dtype that NumPy lacks, such as bfloat16, are
emulated: they are carried in arrays of a wider float, which holds every one of them exactly.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import numpy.typing as npt

from fuzzops.core.dtype_records import DTYPES, DType, FloatFormat

Array = npt.NDArray[Any]


def _of_kind(kind: str) -> tuple[str, ...]:
    return tuple(name for name, record in DTYPES.items() if record.kind == kind)


FLOAT8 = _of_kind("float8")
STORED = tuple(name for name, record in DTYPES.items() if record.kind != "internal")
"""Those that a tensor of a case may have."""
ALL = tuple(name for name in STORED if name not in FLOAT8)
"""Those that ordinary ops take."""
FLOATS, SIGNED, UNSIGNED, COMPLEX = map(_of_kind, ("float", "signed", "unsigned", "complex"))
HALVES = tuple(name for name in FLOATS if DTYPES[name].itemsize == 2)
INTEGERS = (*SIGNED, *UNSIGNED)
INTEGRAL = (*INTEGERS, "bool")
NUMBERS = (*FLOATS, *INTEGERS)
REAL = (*NUMBERS, "bool")
EMULATED = tuple(name for name in ALL if DTYPES[name].emulated_in)
NOT_IN_NUMPY = (*EMULATED, *FLOAT8)

PARTS = {name: DTYPES[name].part for name in COMPLEX}
WEIGHTS = {name: record.weight for name, record in DTYPES.items()}
NUMPY_DTYPES: dict[str, "np.dtype[Any]"] = {
    name: np.dtype(record.numpy_dtype) for name, record in DTYPES.items()
}
FORMATS = {name: form for name in DTYPES if (form := DTYPES[PARTS.get(name, name)].format)}
"""Every dtype that rounds. A complex one has the format of its parts."""
RANGES = {name: DTYPES[name].range for name in INTEGRAL}

_SIGN_BIT = 0x80
_NARROW_FLOATS = frozenset(name for name in FORMATS if DTYPES[name].itemsize < DTYPES["float32"].itemsize)


def itemsize(dtype: str) -> int:
    return DTYPES[dtype].itemsize


def accumulator(dtype: str) -> str:
    """The float dtype in which sums of `dtype` should be kept."""
    return "float32" if dtype in _NARROW_FLOATS else dtype


@np.errstate(all="ignore")
def _cast(array: Array, numpy_dtype: "np.dtype[Any]") -> Array:
    """As a decorator, `errstate` costs a third of what it does in a `with`."""
    return array.astype(numpy_dtype, order="C")


def _format(record: DType) -> FloatFormat:
    assert record.format
    return record.format


@cache
def _longer_twin(record: DType) -> DType:
    """NumPy's float with the same exponents. The emulated float's bits are the upper bits of that."""
    natives = (DTYPES[name] for name in FLOATS if name not in EMULATED)
    return next(native for native in natives if _format(native).tiny == _format(record).tiny)


def _spacing(values: Array, form: FloatFormat) -> Array:
    """The distance between the two numbers of the format that lie around each value."""
    return np.asarray(np.maximum(np.ldexp(form.eps / 2, np.frexp(values)[1]), form.subnormal))


@np.errstate(all="ignore")
def _rounded_by_scaling(form: FloatFormat, array: Array) -> Array:
    spacing = _spacing(values := wide(array), form)
    nearest = np.rint(values / spacing) * spacing
    beyond = nearest * np.inf if form.has_infinity else np.nan
    return np.where(np.abs(nearest) > form.max, beyond, nearest).astype(array.dtype)


def _rounding_of_bits(record: DType) -> Callable[[Array], Array]:
    """For a float that only has fewer digits than its NumPy dtype. It is much faster than scaling."""
    size = DTYPES[record.numpy_dtype].itemsize
    word, dropped = np.dtype(f"u{size}"), 8 * (size - record.itemsize)
    # As arrays, which NumPy takes sooner than numbers.
    one, shift, below_half, kept = (
        np.array([n], word) for n in (1, dropped, (1 << dropped - 1) - 1, (1 << 8 * size) - (1 << dropped))
    )

    def rounded(array: Array) -> Array:
        nan, bits = np.isnan(array), array.reshape(-1).view(word)
        bits += ((bits >> shift) & one) + below_half
        bits &= kept
        if 1 in nan.tobytes():
            array[nan] = np.nan
        return array

    return rounded


def rounding(record: DType) -> Callable[[Array], Array]:
    """Rounds a C-ordered array of an emulated float's NumPy dtype to nearest even, and may overwrite it."""
    if record.kind == "float" and _format(record).tiny == FORMATS[record.numpy_dtype].tiny:
        return _rounding_of_bits(record)
    return partial(_rounded_by_scaling, _format(record))


_ROUNDINGS = {name: rounding(record) for name, record in DTYPES.items() if record.emulated_in}


def convert(values: npt.ArrayLike, dtype: str) -> Array:
    """`values` as a new array of `dtype`: floats round to nearest even, integers wrap."""
    array = np.asarray(values)
    if array.dtype.kind == "c" and dtype not in PARTS:
        array = array.real
    array = _cast(array, NUMPY_DTYPES[dtype])
    return _ROUNDINGS[dtype](array) if dtype in _ROUNDINGS else array


@np.errstate(all="ignore")
def next_after(start: Array, toward: Array, record: DType) -> Array:
    """As `np.nextafter`, for arrays that hold values of the dtype."""
    moved = np.asarray(np.nextafter(start, toward))
    if not record.emulated_in:
        return moved
    # One step of the NumPy dtype, rounded on in the same direction.
    form = _format(record)
    spacing = _spacing(values := wide(moved), form)
    found = np.where(moved > start, np.ceil(values / spacing), np.floor(values / spacing)) * spacing
    beyond = np.where(np.abs(moved) < np.abs(start), form.max, np.inf)
    return np.where(np.abs(found) > form.max, np.copysign(beyond, found), found).astype(moved.dtype)


@cache
def _values_by_byte(record: DType) -> Array:
    """Of a float of one byte that has no infinity. The upper half of the table is negative."""
    form = _format(record)
    exponents, fractions = np.divmod(np.arange(_SIGN_BIT), round(1 / form.eps))
    sizes = np.ldexp((exponents > 0) + fractions * form.eps, np.maximum(exponents - 1, 0)) * form.tiny
    sizes[sizes > form.max] = np.nan
    return np.concatenate([sizes, -sizes]).astype(record.numpy_dtype)


def as_bytes(values: Array, record: DType) -> Array:
    """A contiguous vector of the dtype's values, as a framework stores it."""
    if record.emulated_in and not _format(record).has_infinity:
        places = _values_by_byte(record)[:_SIGN_BIT].searchsorted(np.abs(values))
        return np.asarray(places + _SIGN_BIT * np.signbit(values), np.uint8)
    if record.emulated_in:
        twin = _longer_twin(record)
        bits = values.astype(twin.name, copy=False).view(f"u{twin.itemsize}")
        values = (bits >> 8 * (twin.itemsize - record.itemsize)).astype(f"u{record.itemsize}")
    return values.view(np.uint8)


def from_bytes(data: Array, record: DType) -> Array:
    if not record.emulated_in:
        return data.view(record.name)
    if not _format(record).has_infinity:
        return np.asarray(_values_by_byte(record)[data])
    twin = _longer_twin(record)
    bits = data.view(f"u{record.itemsize}").astype(f"u{twin.itemsize}") << 8 * (
        twin.itemsize - record.itemsize
    )
    return np.asarray(bits.view(twin.name), record.numpy_dtype)


def fits(value: float, dtype: str) -> bool:
    """Whether storing the Python number `value` in `dtype` has a defined result."""
    if dtype in FORMATS:
        return not FORMATS[dtype].max < abs(value) < float("inf")
    low, high = RANGES[dtype]
    return low <= value <= high and value == int(value)


def wide(values: Array) -> Array:
    """In float64 at least. Complex values stay complex."""
    return values.astype(np.promote_types(values.dtype, np.float64))
