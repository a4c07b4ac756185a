"""Tensors in `case.json`. The values are bit-exact. docs/reference.md describes the format."""

import math
import re
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import UNSET, Meta, Struct

from fuzzops.core import dtypes
from fuzzops.core.documents import LONGEST_QUOTE, Damaged, at_most, convert, one_of
from fuzzops.core.dtypes import FORMATS, NUMPY_DTYPES, Array
from fuzzops.core.literals import shortest
from fuzzops.core.tensor import LAZY_DTYPES, MAX_ELEMENTS, Tensor, storage_size
from fuzzops.corpus import compaction
from fuzzops.corpus.compaction import bits

MAX_RANK = 32
_MOST_INLINE = 4096
_NON_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}
_FILE_NAME = re.compile(r"\w+\.npy", re.ASCII)
_NAN_BITS = re.compile(r"nan:0x([0-9a-f]{1,16})")


_Count = Annotated[int, Meta(ge=0)]
_PerAxis = Annotated[list[_Count], at_most(MAX_RANK, "axes")]
_Patch = Annotated[tuple[_Count, Any], Meta(description="[index, value]")]
_Complex = Annotated[tuple[Any, Any], Meta(description="[real, imaginary]")]
_FLOAT = 'a number, "nan", "inf" or "-inf"'
_Float = Annotated[float | str, Meta(description=_FLOAT)]


class _Ramp(Struct):
    start: int
    step: int


class TensorFields(Struct):
    """What a value must be depends on the dtype, so the values are checked as they are decoded."""

    dtype: str
    shape: _PerAxis
    strides: _PerAxis | None = None
    offset: _Count | None = None
    requires_grad: bool | None = None
    lazy: str | None = None
    values: list[Any] | None = None
    fill: Any = UNSET
    ramp: _Ramp | None = None
    file: str | None = None
    patches: list[_Patch] | None = None


def encode_number(number: Any) -> Any:
    """JSON has no NaN and no infinity, so they are strings."""
    return str(number) if isinstance(number, float) and not math.isfinite(number) else number


def _encoded(flat: Array, dtype: str) -> list[Any]:
    if dtype in dtypes.COMPLEX:
        parts = _encoded(np.ascontiguousarray(flat).view(dtypes.PARTS[dtype]), dtypes.PARTS[dtype])
        return [parts[place : place + 2] for place in range(0, len(parts), 2)]
    items = [encode_number(number) for number in shortest(flat, dtype)]
    if dtype in FORMATS:
        for index in np.flatnonzero(np.isnan(flat) & (bits(flat) != bits(np.full(1, np.nan, flat.dtype)))):
            items[index] = f"nan:{bits(flat)[index]:#x}"
    return items


def _decoded(items: list[Any], dtype: str) -> Array:
    name = f"a value of {dtype}"
    if dtype in dtypes.COMPLEX:
        parts = [part for pair in convert(items, list[_Complex], name) for part in pair]
        return _decoded(parts, dtypes.PARTS[dtype]).view(dtype)
    if dtype == "bool":
        return np.array(convert(items, list[bool], name), NUMPY_DTYPES[dtype])
    if dtype not in FORMATS:
        if not all(dtypes.fits(number, dtype) for number in convert(items, list[int], name)):
            raise Damaged(f"a value is out of the range of {dtype}")
        return np.array(items, NUMPY_DTYPES[dtype])
    numbers, payloads = convert(items, list[_Float], name), {}
    for index, word in enumerate(numbers):
        if not isinstance(word, str):
            continue
        if payload := _NAN_BITS.fullmatch(word):
            numbers[index], payloads[index] = 0, int(payload[1], 16)
        elif word in _NON_FINITE:
            numbers[index] = _NON_FINITE[word]
        else:
            raise Damaged(f'{name} must be {_FLOAT}, not "{word[:LONGEST_QUOTE]}"')
    values = dtypes.convert(np.array(numbers, np.float64), dtype)
    for index, pattern in payloads.items():
        bits(values)[index] = pattern
    return values


def encode(name: str, tensor: Tensor, files: dict[str, Array]) -> dict[str, Any]:
    """Values that have no short form go into `files`, to be saved beside the document."""
    document: dict[str, Any] = {"dtype": tensor.dtype, "shape": list(tensor.shape)}
    if tensor.strides is not None:
        document |= {"strides": list(tensor.strides), "offset": tensor.offset}
    if tensor.requires_grad:
        document["requires_grad"] = True
    if tensor.lazy:
        document["lazy"] = tensor.lazy
    flat = tensor.values.flatten()
    pattern = compaction.pattern_of(flat, tensor.dtype)
    if pattern is None or pattern.patched.size > _MOST_INLINE:
        if flat.size <= _MOST_INLINE:
            return document | {"values": _encoded(flat, tensor.dtype)}
        files[f"{name}.npy"] = flat
        return document | {"file": f"{name}.npy"}
    if pattern.step is None:
        document["fill"] = _encoded(pattern.start, tensor.dtype)[0]
    else:
        document["ramp"] = {"start": int(pattern.start[0]), "step": pattern.step}
    patches = zip(pattern.patched.tolist(), _encoded(flat[pattern.patched], tensor.dtype), strict=True)
    return document | ({"patches": list(map(list, patches))} if pattern.patched.size else {})


def _from_file(folder: Path, name: str, size: int, dtype: str) -> Array:
    if not _FILE_NAME.fullmatch(name) or (folder / name).is_symlink():
        raise Damaged('"file" must name a .npy file beside case.json')
    try:
        # Mapping reads only the header, whatever size that declares, and refuses pickled objects.
        mapped = np.lib.format.open_memmap(folder / name, mode="r")
    except Exception as error:
        raise Damaged(f"{name} cannot be read: {error}") from None
    if (mapped.dtype, mapped.size) != (NUMPY_DTYPES[dtype], size):
        raise Damaged(f"{name} must hold {size} values of {NUMPY_DTYPES[dtype]}")
    return np.array(mapped).reshape(-1)


def _flat_values(fields: TensorFields, size: int, folder: Path) -> Array:
    dtype = fields.dtype
    match fields.values, fields.fill is not UNSET, fields.ramp, fields.file:
        case list(values), False, None, None:
            flat = _decoded(values, dtype)
            if flat.size != size:
                raise Damaged(f'"values" has {flat.size} elements, and the shape has {size}')
        case None, True, None, None:
            flat = np.repeat(_decoded([fields.fill], dtype), size)
        case None, False, _Ramp(start, step), None:
            flat = compaction.ramp(start, step, size, dtype)
        case None, False, None, str(file):
            flat = _from_file(folder, file, size, dtype)
        case _:
            raise Damaged('there must be one of "values", "fill", "ramp" and "file"')
    if fields.patches:
        indices = [index for index, _ in fields.patches]
        if max(indices) >= size:
            raise Damaged(f'"patches" has an index outside the {size} elements of the tensor')
        flat[indices] = _decoded([value for _, value in fields.patches], dtype)
    return flat


def decode(document: Any, folder: Path) -> Tensor:
    fields = convert(document, TensorFields, "it")
    dtype, shape = one_of("dtype", fields.dtype, dtypes.STORED), tuple(fields.shape)
    strides, offset = None if fields.strides is None else tuple(fields.strides), fields.offset or 0
    if (offset and strides is None) or (strides is not None and len(strides) != len(shape)):
        raise Damaged('"strides" must have one entry for each axis, and "offset" goes with them')
    size = math.prod(shape)
    stored = storage_size(shape, strides, offset) if strides is not None and size else 0
    if max(math.prod(filter(None, shape)), stored, *strides or ()) > MAX_ELEMENTS:
        raise Damaged(f"it is past the limit of {MAX_ELEMENTS:,} elements")
    values = _flat_values(fields, size, folder).reshape(shape)
    requires_grad = bool(fields.requires_grad)
    if requires_grad and dtype not in FORMATS:
        raise Damaged("only a float tensor can require a gradient")
    if (lazy := fields.lazy or "") and dtype not in LAZY_DTYPES[one_of("lazy", lazy, LAZY_DTYPES)]:
        raise Damaged(f"a tensor of {dtype} cannot be a {lazy} view")
    tensor = Tensor(dtype, values, *((strides, offset) if size else (None, 0)), requires_grad, lazy)
    if tensor.strides is not None and tensor.numpy().tobytes() != values.tobytes():
        raise Damaged("elements that share their place in memory have different values")
    return tensor
