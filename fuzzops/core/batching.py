"""The batch that the `vmap` check makes of a case.

Its probe names the inputs that are batched, each with the place of the batch axis: "vmap x:0 other:-1".
A bare "vmap" batches every input along the first axis.
"""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.probes import VMAP
from fuzzops.core.tensor import Tensor

UNBATCHED, LATER_AXIS = "an unbatched input", "a later batch axis"


def probe_of(axes: Mapping[str, int]) -> str:
    return " ".join([VMAP, *(f"{name}:{axis}" for name, axis in axes.items())])


def axes_of(case: Case) -> dict[str, int]:
    """By batched input. Shrinking may have taken an input or an axis away."""
    named = dict(re.findall(r"(\w+):(-?\d{1,2})", case.probe))
    if not named:
        return dict.fromkeys(case.tensors, 0)
    return {name: int(named[name]) % (t.ndim + 1) for name, t in case.tensors.items() if name in named}


def features(case: Case) -> Iterator[str]:
    axes = axes_of(case)
    yield VMAP
    if len(axes) < len(case.tensors):
        yield UNBATCHED
    if any(axes.values()):
        yield LATER_AXIS


def simpler_probes(case: Case) -> Iterator[str]:
    axes = axes_of(case)
    yield probe_of(dict.fromkeys(axes, 0))
    yield probe_of(dict.fromkeys(case.tensors, 0) | axes)


def _has_an_order(values: Array) -> bool:
    """Whether its rows ascend or its matrices are triangular, which an op may demand."""
    if not values.ndim or (values[..., 1:].real >= values[..., :-1].real).all():
        return True
    return values.ndim > 1 and not (np.triu(values, 1).any() and np.tril(values, -1).any())


def _varied(tensor: Tensor) -> Array:
    """Other values that are most likely valid too."""
    if not _has_an_order(tensor.values):
        return np.flip(tensor.values).copy()
    return (
        dtypes.convert(tensor.values / 2, tensor.dtype) if tensor.dtype in dtypes.FORMATS else tensor.values
    )


@np.errstate(all="ignore")
def second_sample(case: Case) -> Case:
    """The first is the case itself."""
    batched = {name: case.tensors[name] for name in axes_of(case)}
    return case.changed(
        {name: Tensor(t.dtype, _varied(t), requires_grad=t.requires_grad) for name, t in batched.items()}
    )


def batch_of(case: Case) -> dict[str, Tensor]:
    second = second_sample(case).tensors
    return {name: tensor.untracked() for name, tensor in case.tensors.items()} | {
        name: Tensor(second[name].dtype, np.stack([case.tensors[name].values, second[name].values], axis))
        for name, axis in axes_of(case).items()
    }
