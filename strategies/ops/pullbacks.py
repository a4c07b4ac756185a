"""What ATen's backward ops share. Each is its formula on the saved tensors as they are given.

They have no gradient here: the `second-derivative` check of the forward op covers that.
"""

import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, backward
from fuzzops.reference.bounds import composite

from .._choices import composed, weighted
from .._tensors import Untracked
from .formulas import detached
from .operands import Arguments

Strategy = Callable[[str], st.SearchStrategy[Arguments]]
Mask = tuple[bool, bool, bool]
"""Which of the gradients of the input, the weight and the bias are wanted. Only those are results."""

ALL_THREE = (True, True, True)
MASKS = weighted(
    {
        (a, b, c): 1 + 5 * (a and b)
        for a in (True, False)
        for b in (True, False)
        for c in (True, False)
        if a or b or c
    }
)


def require_shape(given: Ball, shape: Shape, dtype: str, name: str) -> None:
    """A framework may give a meaning to a tensor that broadcasts, or that has as many elements."""
    lengths = zip(given.shape[::-1], shape[::-1], strict=False)
    broadcasts = all(mine == due or 1 in (mine, due) for mine, due in lengths)
    require(broadcasts or given.size == math.prod(shape), f"{name} has the wrong size", "shape")
    require((given.shape, given.dtype) == (shape, dtype), f"{name} has the wrong shape or dtype")


def wanted(gradients: Sequence[Ball], output_mask: Mask) -> tuple[Ball, ...]:
    require(any(output_mask), "no gradient is wanted")
    return tuple(gradient for gradient, is_wanted in zip(gradients, output_mask, strict=True) if is_wanted)


def zeros(shape: Shape, dtype: str) -> Ball:
    """For an input of which a backward needs only the shape."""
    require_size(shape)
    return Ball(np.zeros(shape), dtype)


def gradients(
    forward: Callable[..., Ball], upstream: Ball, inputs: Sequence[Ball], claimed: Any = None
) -> list[Ball]:
    """Of `forward(*inputs)`, by the pullback of its reference. `claimed` is the target's first gradient."""
    leaves = [detached(given) for given in inputs]
    for leaf in leaves:
        require(leaf.dtype == upstream.dtype, "the operands must have one dtype")
        leaf.tracked = True
    leaves[0].claimed = claimed
    result = forward(*leaves)
    require_shape(upstream, result.shape, result.dtype, "the upstream gradient")
    found = backward(result, upstream)
    return [detached(found[leaf]) for leaf in leaves]


def pulled_back(forward: Callable[..., Ball], upstream: Ball, x: Ball, *args: Any) -> Ball:
    """The gradient of `x` in `forward(x, *args)`."""
    return gradients(lambda leaf: forward(leaf, *args), upstream, [x])[0]


def where_finite(gradient: Ball) -> Ball:
    """A kernel may skip a slope of zero or multiply by it, which differs for NaN and infinities."""
    return gradient.undecided(~np.isfinite(gradient.value))


def in_any_order(result: Ball, dtype: str, *factors: Any) -> Ball:
    """With room for `factors` of these sizes to be multiplied in any order, in `dtype`.

    No partial product exceeds that of the factors above 1, nor does what multiplies one that has underflowed.
    """
    reach = composite.HEADROOM * math.prod(np.fmax(np.abs(factor), 1) for factor in factors)
    return result.widened(np.where(reach < FORMATS[dtype].max, reach * bounds.underflow(dtype), np.inf))


def forward_op(ops: Sequence[Op], name: str) -> Op:
    return next(op for op in ops if op.name == name)


def call(op: Op, *args: Any, **kwargs: Any) -> Ball:
    """The only result of the reference of `op`."""
    assert op.reference
    result: Ball = op.reference(*args, **kwargs)
    return result


def result_shape(op: Op, args: Arguments) -> Shape:
    """For drawn arguments, whose tensors are plain operands."""
    blank = {name: zeros(arg.shape, arg.dtype) for name, arg in args.items() if hasattr(arg, "fill")}
    with np.errstate(all="ignore"):
        return call(op, **args | blank).shape


def backward_op(
    reference: Callable[..., Any], strategy: Strategy, dtypes: tuple[str, ...] = FLOATS, **options: Any
) -> Op:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        drawn = draw(strategy(dtype))
        return {name: Untracked(arg) if hasattr(arg, "fill") else arg for name, arg in drawn.items()}

    @wraps(reference)
    def untracked(**args: Any) -> Any:
        return reference(
            **{name: detached(arg) if isinstance(arg, Ball) else arg for name, arg in args.items()}
        )

    return Op(reference.__name__, "backward", arguments, untracked, dtypes, **options)
