"""A case in other dtypes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, Tensor, members
from fuzzops.core.dtypes import FORMATS, RANGES, Array
from fuzzops.shrink.arguments import data_tensors


def _rescaled(values: Array, old: str, new: str) -> Array:
    """The values in `new`, with those that are extreme for `old` as extreme for it."""
    if old not in FORMATS:
        if old == "bool":
            # Zero would be a new feature.
            return dtypes.convert(2 - values, new)
        if new in FORMATS or new == "bool":
            return dtypes.convert(values, new)
        (low, high), (new_low, new_high) = RANGES[old], RANGES[new]
        exact = values.astype(object)
        scaled = np.where(exact == high, new_high, np.where((exact == low) & (low < 0), new_low, exact))
        return np.array(np.clip(scaled, new_low, new_high), dtypes.CARRIER[new])
    if old in dtypes.COMPLEX:
        return dtypes.convert(np.abs(values) if new not in dtypes.COMPLEX else values, new)
    wide = values.astype(np.float64)
    extreme = np.abs(np.log(np.abs(wide))) > math.log(FORMATS[old].max) / 2
    power = math.log(FORMATS[new].max) / math.log(FORMATS[old].max)
    scaled = np.sign(wide) * np.minimum(
        np.abs(wide) ** power, np.where(np.isinf(wide), np.inf, FORMATS[new].max)
    )
    return dtypes.convert(np.where(extreme, scaled, wide), new)


def _holding(tensor: Tensor, values: Array, dtype: str) -> Tensor:
    return replace(
        tensor, dtype=dtype, values=values, requires_grad=tensor.requires_grad and dtype in FORMATS
    )


def retyped(case: Case, old: str, new: str, rescale: bool) -> Case:
    changes: dict[str, Any] = {}
    for name, tensor in data_tensors(case).items():
        if tensor.dtype == old:
            values = _rescaled(tensor.values, old, new) if rescale else dtypes.convert(tensor.values, new)
            changes[name] = _holding(tensor, values, new)
    for name, value in case.args.items():
        if (
            catalogue.op_of(case).parameter(name).role == "scalar"
            and isinstance(value, (int, float))
            and dtypes.fits(value, old)
            and old not in dtypes.COMPLEX
        ):
            number = np.array(value, dtypes.CARRIER[old])
            changes[name] = _rescaled(number, old, new).item() if rescale else value + 0
    return case.changed(changes)


def simpler_dtypes(case: Case) -> Iterator[Case]:
    for old in dict.fromkeys(tensor.dtype for tensor in data_tensors(case).values()):
        for new in dtypes.ALL[: dtypes.ALL.index(old)]:
            if old in FORMATS and new not in FORMATS:
                continue
            yield from (retyped(case, old, new, rescale) for rescale in (False, True))
    for name, value in members(case.args).items():
        role = catalogue.op_of(case).parameter(name).role
        if role == "dtype" and value:
            yield from (case.changed({name: new}) for new in dtypes.ALL[: dtypes.ALL.index(value)])
        elif role == "selector" and isinstance(value, Tensor) and value.dtype == "int32":
            yield case.changed({name: replace(value, dtype="int64", values=value.values.astype(np.int64))})


def typed_like(case: Case, model: Case) -> Case:
    """`case` with the dtypes of `model`, which is of the same op."""
    changes: dict[str, Any] = {}
    for name, tensor in data_tensors(case).items():
        new = model.tensors[name].dtype if name in model.tensors else tensor.dtype
        if new != tensor.dtype:
            scalable = tensor.dtype not in FORMATS or new in FORMATS
            values = (
                _rescaled(tensor.values, tensor.dtype, new)
                if scalable
                else dtypes.convert(tensor.values, new)
            )
            changes[name] = _holding(tensor, values, new)
    parameters = catalogue.op_of(case).parameters
    return case.changed(
        changes | {name: model.args[name] for name, p in parameters.items() if p.role == "dtype"}
    )
