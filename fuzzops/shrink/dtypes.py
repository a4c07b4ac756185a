"""Simpler dtypes for a case."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, members
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.edit import data_tensors, retyped
from fuzzops.core.tensor import Tensor


def simpler_dtypes(case: Case) -> Iterator[Case]:
    for old in dict.fromkeys(tensor.dtype for tensor in data_tensors(case).values()):
        for new in dtypes.STORED[: dtypes.STORED.index(old)]:
            if old in FORMATS and new not in FORMATS:
                continue
            yield from (retyped(case, old, new, rescale) for rescale in (False, True))
    for name, value in members(case.args).items():
        role = catalogue.op_of(case).parameter(name).role
        if role == "dtype" and value:
            yield from (case.changed({name: new}) for new in dtypes.STORED[: dtypes.STORED.index(value)])
        elif role == "selector" and isinstance(value, Tensor) and value.dtype == "int32":
            yield case.changed({name: replace(value, dtype="int64", values=value.values.astype(np.int64))})
    # Indices and coordinates may have to share their dtype with each other, or with the data.
    for old, new in (("int32", "int64"), ("float64", "float32")):
        alike = {name: tensor for name, tensor in case.tensors.items() if tensor.dtype == old}
        if len(alike) > 1 and alike.keys() - data_tensors(case).keys():
            yield case.changed(
                {
                    name: replace(t, dtype=new, values=dtypes.convert(t.values, new))
                    for name, t in alike.items()
                }
            )
