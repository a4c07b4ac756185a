"""Dtypes by name, and their limits.

NumPy has no bfloat16 and a worker may have nothing but NumPy, so bfloat16 values are carried in
float32 arrays, which hold every one of them exactly.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

HALVES = ("float16", "bfloat16")
FLOATS = ("float32", "float64", *HALVES)
SIGNED = ("int32", "int64", "int8", "int16")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = (*SIGNED, *UNSIGNED)
INTEGRAL = (*INTEGERS, "bool")
NUMBERS = (*FLOATS, *INTEGERS)
REAL = (*NUMBERS, "bool")
COMPLEX = ("complex64", "complex128")
ALL = (*REAL, *COMPLEX)

PARTS = {"complex64": "float32", "complex128": "float64"}

WEIGHTS = dict.fromkeys(ALL, 2) | dict.fromkeys(UNSIGNED[1:], 1)
WEIGHTS |= {"float32": 16, "float64": 7, "float16": 5, "bfloat16": 5, "int32": 6, "int64": 6}
"""How often each dtype is drawn: those that programs use and frameworks have kernels for come most."""

CARRIER: dict[str, "np.dtype[Any]"] = {
    name: np.dtype("float32" if name == "bfloat16" else name) for name in ALL
}


@dataclass(frozen=True)
class FloatFormat:
    eps: float
    max: float
    tiny: float
    """The smallest normal number."""

    @property
    def subnormal(self) -> float:
        return self.tiny * self.eps


FORMATS = {
    "float16": FloatFormat(2.0**-10, 65504.0, 2.0**-14),
    "bfloat16": FloatFormat(2.0**-7, (2 - 2.0**-7) * 2.0**127, 2.0**-126),
    "float32": FloatFormat(2.0**-23, (2 - 2.0**-23) * 2.0**127, 2.0**-126),
    "float64": FloatFormat(2.0**-52, (2 - 2.0**-52) * 2.0**1023, 2.0**-1022),
}
FORMATS |= {name: FORMATS[part] for name, part in PARTS.items()}
"""Every dtype that rounds. A complex one has the format of its parts."""
RANGES = {name: (int(np.iinfo(name).min), int(np.iinfo(name).max)) for name in INTEGERS} | {"bool": (0, 1)}


def itemsize(dtype: str) -> int:
    return 2 if dtype in HALVES else CARRIER[dtype].itemsize


def accumulator(dtype: str) -> str:
    """The float dtype in which sums of `dtype` should be kept."""
    return "float32" if dtype in HALVES else dtype


@np.errstate(all="ignore")
def _cast(array: Array, carrier: "np.dtype[Any]") -> Array:
    """As a decorator, `errstate` costs a third of what it does in a `with`."""
    return array.astype(carrier, order="C")


# As arrays, which NumPy takes sooner than numbers.
_ONE, _SIXTEEN, _BELOW_HALF, _UPPER_HALF = (np.array([n], np.uint32) for n in (1, 16, 0x7FFF, 0xFFFF0000))


def convert(values: npt.ArrayLike, dtype: str) -> Array:
    """`values` as a new array of `dtype`: floats round to nearest even, integers wrap."""
    array = np.asarray(values)
    if array.dtype.kind == "c" and dtype not in PARTS:
        array = array.real
    array = _cast(array, CARRIER[dtype])
    if dtype != "bfloat16":
        return array
    nan, bits = np.isnan(array), array.reshape(-1).view(np.uint32)
    bits += ((bits >> _SIXTEEN) & _ONE) + _BELOW_HALF
    bits &= _UPPER_HALF
    if 1 in nan.tobytes():
        array[nan] = np.nan
    return array


def fits(value: float, dtype: str) -> bool:
    """Whether storing the Python number `value` in `dtype` has a defined result."""
    if dtype in FORMATS:
        return not FORMATS[dtype].max < abs(value) < float("inf")
    low, high = RANGES[dtype]
    return low <= value <= high and value == int(value)


def wide(values: Array) -> Array:
    """In float64 at least. Complex values stay complex."""
    return values.astype(np.promote_types(values.dtype, np.float64))
