"""One record for each dtype. The `kernel` decorator reads them, so they need only the standard library.

Cases and files hold a dtype's name. `dtypes` has the tables that follow from the records, and the arithmetic.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class FloatFormat:
    eps: float
    max: float
    tiny: float
    """The smallest normal number."""
    has_infinity: bool = True
    """If not, what overflows is NaN."""

    @staticmethod
    def ieee(exponent_bits: int, fraction_bits: int) -> "FloatFormat":
        """With subnormals, and with the largest exponent kept for the infinities and NaN."""
        eps, bias = 2.0**-fraction_bits, 2 ** (exponent_bits - 1) - 1
        return FloatFormat(eps, (2 - eps) * 2.0**bias, 2.0 ** (1 - bias))

    @property
    def subnormal(self) -> float:
        return self.tiny * self.eps


@dataclass(frozen=True)
class DType:
    name: str
    kind: Literal["float", "signed", "unsigned", "bool", "complex", "float8", "internal"]
    """Only the ops that name them take float8 dtypes. No tensor has an internal dtype."""
    itemsize: int
    """In bytes, as a framework stores it."""
    format: FloatFormat | None = None
    """Of a float."""
    part: str = ""
    """The dtype of a complex number's parts."""
    emulated_in: str = ""
    """If NumPy lacks the dtype: the wider float that holds its values, which `dtypes.rounding` rounds."""
    weight: int = 2
    """How often it is drawn. Those that programs use and frameworks have kernels for come most."""
    customary: tuple[float, float] | None = None
    """Of a float: the (rtol, atol) of the sort that frameworks test with."""
    dot_flushes: bool = False
    """Whether the dot-product instructions for it read a subnormal operand as zero."""
    aliases: str = ""
    """Its other names, separated by spaces."""
    torch_alias: str = ""
    """A name that means it only after `torch.`, and has another width in NumPy or in Python."""

    @property
    def numpy_dtype(self) -> str:
        """The dtype of the NumPy arrays that hold its values."""
        return self.emulated_in or self.name

    @property
    def range(self) -> tuple[int, int]:
        """The least and the largest value of an integer or a bool."""
        count = 2 if self.kind == "bool" else 1 << 8 * self.itemsize
        least = -count // 2 if self.kind == "signed" else 0
        return least, least + count - 1


WIDE_FLOAT16 = "float16 with the range of float32"

_RECORDS = (
    DType(
        "float32",
        "float",
        4,
        FloatFormat.ieee(8, 23),
        weight=16,
        customary=(1e-4, 1e-5),
        aliases="fp32 f32 single",
        torch_alias="float",
    ),
    DType(
        "float64",
        "float",
        8,
        FloatFormat.ieee(11, 52),
        weight=7,
        customary=(1e-7, 1e-7),
        aliases="fp64 f64 double",
    ),
    DType(
        "float16",
        "float",
        2,
        FloatFormat.ieee(5, 10),
        weight=5,
        customary=(1e-2, 1e-3),
        aliases="fp16 f16 half",
    ),
    DType(
        "bfloat16",
        "float",
        2,
        FloatFormat.ieee(8, 7),
        emulated_in="float32",
        weight=5,
        customary=(5e-2, 1e-2),
        dot_flushes=True,
        aliases="bf16",
    ),
    DType("int32", "signed", 4, weight=6, torch_alias="int"),
    DType("int64", "signed", 8, weight=6, aliases="long"),
    DType("int8", "signed", 1),
    DType("int16", "signed", 2, aliases="short"),
    DType("uint8", "unsigned", 1),
    DType("uint16", "unsigned", 2, weight=1),
    DType("uint32", "unsigned", 4, weight=1),
    DType("uint64", "unsigned", 8, weight=1),
    DType("bool", "bool", 1, aliases="bool_ boolean"),
    DType("complex64", "complex", 8, part="float32", torch_alias="cfloat"),
    DType("complex128", "complex", 16, part="float64", aliases="cdouble"),
    DType(
        "float8_e4m3fn",
        "float8",
        1,
        FloatFormat(2.0**-3, 448.0, 2.0**-6, has_infinity=False),
        emulated_in="float32",
        customary=(0.125, 2.0**-9),
        aliases="e4m3",
    ),
    DType(
        "float8_e5m2",
        "float8",
        1,
        FloatFormat.ieee(5, 2),
        emulated_in="float32",
        customary=(0.25, 2.0**-16),
        aliases="e5m2",
    ),
    DType(
        WIDE_FLOAT16, "internal", 2, FloatFormat.ieee(8, 10), emulated_in="float32", customary=(1e-2, 1e-3)
    ),
)
DTYPES = {record.name: record for record in _RECORDS}
"""The plainest first: a case shrinks toward the earlier ones."""
