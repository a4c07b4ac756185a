"""Whether a call keeps to a kernel's stated inputs, and which lengths its axes have."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core import axes, dtypes
from fuzzops.core.axes import Axis, Lengths
from fuzzops.core.inputs import ROW, Input, Inputs, Values
from fuzzops.core.tensor import Shape, Tensor


class Sizes(NamedTuple):
    lengths: Lengths
    ranks: Mapping[str, int]
    """For each variadic name, the number of its axes."""

    def axes_of(self, tensor: Input) -> tuple[Axis, ...]:
        return axes.expanded(tensor.axes, self.ranks)

    def shape_of(self, tensor: Input) -> Shape:
        return tuple(axes.length(axis.expression, self.lengths) for axis in self.axes_of(tensor))


def sizes_of(inputs: Inputs, args: Mapping[str, Any]) -> Sizes | None:
    """None if the shapes are not as stated."""
    present = [
        (stated, args[stated.name]) for stated in inputs.tensors if isinstance(args[stated.name], Tensor)
    ]
    ranks, equations = dict.fromkeys(inputs.variadic, 0), []
    for stated, tensor in present:
        ranks |= {a.expression: tensor.ndim - len(stated.axes) + 1 for a in stated.axes if a.is_variadic}
    for stated, tensor in present:
        if len(own := axes.expanded(stated.axes, ranks)) != tensor.ndim:
            return None
        pairs = zip(own, tensor.shape, strict=True)
        equations += [(axis.expression, n) for axis, n in pairs if not (axis.may_be_one and n == 1)]
    try:
        lengths = axes.solved(equations, inputs.given(args), inputs.choices)
    except (ArithmeticError, NameError):
        return None
    return None if lengths is None else Sizes(lengths, ranks)


def named_lengths(inputs: Inputs, args: Mapping[str, Any]) -> list[tuple[str, int]]:
    """As a user knows them. Empty if the call is not as stated."""
    if inputs.rows:
        return [(name, int(n)) for name, _, n in (word.partition("=") for word in args[ROW].split())]
    sizes = sizes_of(inputs, args)
    names = inputs.names(sizes.ranks) if sizes else ()
    return [(name, sizes.lengths[name]) for name in names if sizes and name in sizes.lengths]


def _holds(stated: Values, tensor: Tensor, lengths: Lengths, args: Mapping[str, Any]) -> bool:
    values, (low, high) = tensor.values, stated.ends(lengths)
    if stated.is_rising:
        ends = values.ndim and values.size and (values[..., 0] == 0).all() and (values[..., -1] == high).all()
        return bool(ends and (np.diff(values.astype(np.int64)) >= low).all())
    if tensor.dtype in dtypes.FORMATS:
        low, high = dtypes.convert([low, high], tensor.dtype)
    kept = values != stated.ignored(args)
    if not ((low <= values) & (values <= high) | ~kept).all():
        return False
    if not (stated.distinct and values.size):
        return True
    width = values.shape[-1] if stated.distinct == "row" and values.ndim else values.size
    rows = np.sort(values.reshape(-1, width))
    return not ((rows[:, 1:] == rows[:, :-1]) & (rows[:, 1:] != stated.ignored(args))).any()


def conforms(inputs: Inputs, args: Mapping[str, Any]) -> bool:
    if not all(name in args and args[name] in choices for name, choices in inputs.args):
        return False
    chosen: dict[tuple[str, ...], str] = {}
    for stated in inputs.tensors:
        if not isinstance(tensor := args.get(stated.name, False), Tensor):
            if tensor is None and stated.is_optional:
                continue
            return False
        allowed = stated.dtypes or inputs.dtypes or dtypes.ALL
        if tensor.dtype not in allowed or chosen.setdefault(allowed, tensor.dtype) != tensor.dtype:
            return False
    if not (sizes := sizes_of(inputs, args)):
        return False
    try:
        return all(
            _holds(stated.values, args[stated.name], sizes.lengths, args)
            for stated in inputs.tensors
            if stated.values and args[stated.name] is not None
        )
    except NameError:
        # Only a tensor that is absent has the axis.
        return False
