"""Whether a case may stand for one whose rows are repeated until it has over 2^31 elements."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzops.adapters import tiling
from fuzzops.core import catalogue
from fuzzops.core.case import Case, members
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.profiles import Outputs

# So many rows that no argument which is allowed can reach across them.
_ROWS, _LARGEST_ARGUMENT = 2048, 64
# The elements of the case that is repeated: few, since the reference runs on `_ROWS` of its rows.
_ROW_SIZES = range(2, 257)
# A bound is itself rounded, so it may differ this much without having grown.
_SAME_BOUND = 1.001


def are_plain(case: Case) -> bool:
    op, tensors = catalogue.op_of(case), list(case.tensors.values())
    numbers = (
        value
        for name, value in members(case.args).items()
        if not isinstance(value, Tensor) and op.parameter(name).role != "scalar"
    )
    return bool(
        tensors
        and tensors[0].ndim
        and tensors[0].size in _ROW_SIZES
        and all(tensor.size in range(1, _ROW_SIZES.stop) and tensor.strides is None for tensor in tensors)
        and next(iter(case.tensors)) in tiling.tiled(case)
        and not (case.upstream or case.is_graph)
        and not op.writes
        and not any(isinstance(n, tuple) or (type(n) is int and abs(n) > _LARGEST_ARGUMENT) for n in numbers)
    )


def repeat_alike(case: Case, own: Outputs | None, refer: Callable[[Case], Outputs]) -> bool:
    """`own` are the reference's results, and `refer` gives those of another case or none."""
    if not (are_plain(case) and own and len(own) == 1 and isinstance(small := own[0], Ball)):
        return False
    first = next(iter(case.tensors.values()))
    if small.shape[:1] != first.shape[:1] or not 0 < small.size <= 2 * first.size:
        return False
    times = -(-_ROWS // first.shape[0])

    def long(array: Array) -> Array:
        return np.tile(array, (times, *[1] * (array.ndim - 1)))

    longer = {
        name: replace(case.tensors[name], values=long(case.tensors[name].values))
        for name in tiling.tiled(case)
    }
    found = refer(replace(case, probe="").changed(longer))
    if not (found and isinstance(large := found[0], Ball)):
        return False
    # A bound that grows with the rows shows a sum across them, whatever the values are.
    bound = long(np.broadcast_to(small.radius, small.shape))
    return np.array_equal(large.value, long(small.value), large.is_float) and bool(
        (large.radius <= bound * _SAME_BOUND).all()
    )
