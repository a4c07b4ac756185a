"""Tensors in `case.json`. The values are bit-exact. docs/reference.md describes the format."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import MAX_ELEMENTS, Shape, Tensor, storage_size
from fuzzops.core.dtypes import CARRIER, FORMATS, Array
from fuzzops.core.literals import shortest
from fuzzops.corpus import compaction
from fuzzops.corpus.compaction import bits
from fuzzops.corpus.fields import Damaged, choice, get, typed

MAX_RANK = 32
_MOST_INLINE = 4096
_NON_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}
_FILE_NAME = re.compile(r"\w+\.npy", re.ASCII)
_NAN_BITS = re.compile(r"nan:0x([0-9a-f]{1,16})")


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
    if dtype in dtypes.COMPLEX:
        if not all(type(item) is list and len(item) == 2 for item in items):
            raise Damaged("a complex value must be [real, imaginary]")
        return _decoded([part for item in items for part in item], dtypes.PARTS[dtype]).view(dtype)
    if dtype not in FORMATS:
        kind = bool if dtype == "bool" else int
        if not all(type(item) is kind and dtypes.fits(item, dtype) for item in items):
            raise Damaged(f"a value is no {dtype}")
        return np.array(items, CARRIER[dtype])
    payloads = {
        i: m for i, item in enumerate(items) if isinstance(item, str) and (m := _NAN_BITS.fullmatch(item))
    }
    numbers = [
        0 if i in payloads else _NON_FINITE.get(x, x) if type(x) is str else x for i, x in enumerate(items)
    ]
    if not all(type(number) in (int, float) for number in numbers):
        raise Damaged("a value is no number")
    values = dtypes.convert(np.array(numbers, np.float64), dtype)
    for index, match in payloads.items():
        bits(values)[index] = int(match[1], 16)
    return values


def encode(name: str, tensor: Tensor, files: dict[str, Array]) -> dict[str, Any]:
    """Values that have no short form go into `files`, to be saved beside the document."""
    document: dict[str, Any] = {"dtype": tensor.dtype, "shape": list(tensor.shape)}
    if tensor.strides is not None:
        document |= {"strides": list(tensor.strides), "offset": tensor.offset}
    if tensor.requires_grad:
        document["requires_grad"] = True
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


def _counts(document: dict[str, Any], key: str) -> Shape:
    counts = get(document, key, list)
    if len(counts) > MAX_RANK:
        raise Damaged(f'"{key}" is past the limit of {MAX_RANK} axes')
    if not all(type(count) is int and count >= 0 for count in counts):
        raise Damaged(f'"{key}" must hold whole numbers that are not negative')
    return tuple(counts)


def _from_file(folder: Path, name: str, size: int, dtype: str) -> Array:
    if not _FILE_NAME.fullmatch(name) or (folder / name).is_symlink():
        raise Damaged('"file" must name a .npy file beside case.json')
    try:
        # Mapping reads only the header, whatever size that declares, and refuses pickled objects.
        mapped = np.lib.format.open_memmap(folder / name, mode="r")
    except Exception as error:
        raise Damaged(f"{name} cannot be read: {error}") from None
    if (mapped.dtype, mapped.size) != (CARRIER[dtype], size):
        raise Damaged(f"{name} must hold {size} values of {CARRIER[dtype]}")
    return np.array(mapped).reshape(-1)


def _flat_values(document: dict[str, Any], size: int, dtype: str, folder: Path) -> Array:
    forms = [form for form in ("values", "fill", "ramp", "file") if form in document]
    if len(forms) != 1:
        raise Damaged('there must be one of "values", "fill", "ramp" and "file"')
    if "values" in forms:
        flat = _decoded(get(document, "values", list), dtype)
        if flat.size != size:
            raise Damaged(f'"values" has {flat.size} elements, and the shape has {size}')
    elif "fill" in forms:
        flat = np.repeat(_decoded([document["fill"]], dtype), size)
    elif "ramp" in forms:
        ramp = get(document, "ramp", dict)
        flat = compaction.ramp(get(ramp, "start", int), get(ramp, "step", int), size, dtype)
    else:
        flat = _from_file(folder, get(document, "file", str), size, dtype)
    patches = [typed(patch, list, "a patch") for patch in get(document, "patches", list, [])]
    if not all(len(patch) == 2 and type(patch[0]) is int and 0 <= patch[0] < size for patch in patches):
        raise Damaged("a patch must be [index, value], with the index inside the tensor")
    flat[[index for index, _ in patches]] = _decoded([value for _, value in patches], dtype)
    return flat


def decode(document: dict[str, Any], folder: Path) -> Tensor:
    dtype, shape = choice(document, "dtype", dtypes.ALL), _counts(document, "shape")
    strides = _counts(document, "strides") if "strides" in document else None
    offset = get(document, "offset", int, 0)
    if offset < 0 or (offset and strides is None) or (strides is not None and len(strides) != len(shape)):
        raise Damaged('"strides" must have one entry for each axis, and "offset" goes with them')
    size = math.prod(shape)
    stored = storage_size(shape, strides, offset) if strides is not None and size else 0
    if max(math.prod(filter(None, shape)), stored, *strides or ()) > MAX_ELEMENTS:
        raise Damaged(f"it is past the limit of {MAX_ELEMENTS:,} elements")
    values = _flat_values(document, size, dtype, folder).reshape(shape)
    requires_grad = get(document, "requires_grad", bool, False)
    if requires_grad and dtype not in FORMATS:
        raise Damaged("only a float tensor can require a gradient")
    tensor = Tensor(dtype, values, *((strides, offset) if size else (None, 0)), requires_grad)
    if tensor.strides is not None and tensor.numpy().tobytes() != values.tobytes():
        raise Damaged("elements that share their place in memory have different values")
    return tensor
