"""Cases for the `long-reduction` check, made from drawn ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes, repetition
from fuzzops.core.case import Case
from fuzzops.core.edit import Group, axis_groups, data_tensors, mended, retyped
from fuzzops.core.op import REQUIRED
from fuzzops.core.probes import LONG
from fuzzops.core.tensor import Tensor
from fuzzops.reference import long_sums
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation, is_valid, is_well_typed

# A prime, so that every lane of a vector meets every value, and so long that their roundings average out.
_PERIOD = 1021
# A lost term shows in a sum of positive ones. With signs the kernel's mean is near zero, as in real data.
_POSITIVE_SHARE = 0.5
# The half types are summed in float32 too, but their results are coarse and soon overflow.
_FLOAT32_SHARE = 0.8
# So many keep two rows, since a kernel that reduces an outer axis has another loop.
_TWO_ROWS_SHARE, _MOST_ROWS = 0.25, 2
# So many make the commonest call, since there is time for only a few.
_DEFAULTS_SHARE = 0.5
# Of a relative bound, when its sum gets twice the terms. Other bounds do not grow at all.
_LEAST_GROWTH = 1.1
# The groups of axes that are tried for each case.
_GROUPS_TRIED = 8


def _with_defaults(case: Case) -> Case:
    parameters = catalogue.op_of(case).parameters
    plain = case.changed({name: p.default for name, p in parameters.items() if p.default is not REQUIRED})
    return plain if is_valid(plain) else case


def _along(case: Case, group: Group, rows: int, rng: Generator) -> Iterator[Case]:
    """With new, varied values along `group`. Each other axis has at most so many `rows`."""
    data, is_positive = data_tensors(case), rng.random() < _POSITIVE_SHARE
    changes, lengths = {}, dict[int, int]()
    for name, tensor in case.tensors.items():
        shape = [_PERIOD if (name, axis) in group else min(n, rows) for axis, n in enumerate(tensor.shape)]
        lengths |= {
            old: new for old, new in zip(tensor.shape, shape, strict=True) if new >= lengths.get(old, 0)
        }
        values = rng.random(shape) if is_positive else rng.standard_normal(shape)
        is_float = name in data and tensor.dtype in dtypes.FLOATS
        changes[name] = Tensor(tensor.dtype, dtypes.convert(values if is_float else values * 0, tensor.dtype))
    return mended(case.changed(changes), lengths)


def _sums_along_it(case: Case) -> bool:
    """Whether its bound grows with the repeats, and its results do not grow faster than its inputs."""
    if max(tensor.size for tensor in case.tensors.values()) > _MOST_ROWS * _PERIOD:
        return False
    if not (long_sums.suits(case) and is_well_typed(case) and is_valid(case)):
        return False
    twice = repetition.repeated(case, 2)
    if not is_valid(twice):
        return False
    short, long = (next(iter(Expectation(given, {}).outputs or ()), None) for given in (case, twice))
    if not (isinstance(short, Ball) and isinstance(long, Ball) and short.dtype in long_sums.DTYPES):
        return False
    before, after = (np.max(ball.radius) / np.abs(ball.value).max() for ball in (short, long))
    return bool(long.size <= 2 * short.size and after > _LEAST_GROWTH * before)


def long_case(cases: Sequence[Case], allowed: Sequence[str], rng: Generator) -> Case | None:
    """From the first of `cases` that has an axis along which it sums. `allowed` are the run's dtypes."""
    plainest = [_with_defaults(cases[0])] if cases and rng.random() < _DEFAULTS_SHARE else []
    for drawn in (*plainest, *cases):
        case = replace(drawn.forward_only(), probe="", guard="")
        if "float32" in allowed and rng.random() < _FLOAT32_SHARE:
            for dtype in {tensor.dtype for tensor in data_tensors(case).values()} & {*dtypes.FLOATS}:
                case = retyped(case, dtype, "float32", rescale=False)
        groups = [group for _, group in axis_groups(case, bool) if len(dict(group)) == len(group)]
        for place in rng.permutation(len(groups))[:_GROUPS_TRIED].tolist():
            rows = _MOST_ROWS if rng.random() < _TWO_ROWS_SHARE else 1
            with np.errstate(all="ignore"):
                if found := next(filter(_sums_along_it, _along(case, groups[place], rows, rng)), None):
                    return replace(found, probe=LONG)
    return None
