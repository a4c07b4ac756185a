"""The runs of calls that compilers fuse or rewrite. Each is a rule, and may be cut short."""

import numpy as np

from fuzzops.core.tensor import Shape

from ..ops.selectors import mask_operand
from . import nodes
from .builder import Builder, Node, Stuck
from .nodes import Rule


def _width(b: Builder) -> int:
    return b.pick((3, 2, 4, 8, 1, 5, 16, 17))


def ranked(b: Builder, x: Node, *ranks: int) -> Node:
    """`x` if it has one of these ranks. At the start of a graph, else a new input that has."""
    if x.ndim in ranks and all(x.shape):
        return x
    if b.calls:
        raise Stuck
    leading = [b.pick((2, 1, 3)) for _ in range(ranks[0] - 2)]
    return b.input(x.dtype, (*leading, *(b.pick((4, 3, 2, 5, 7, 8)) for _ in range(2))))


def dense(b: Builder, x: Node) -> Node:
    """matmul + bias + activation."""
    x, op, width = ranked(b, x, 2, 3, 4), b.op("matmul matmul matmul linear addmm"), _width(b)
    depth = x.shape[-1]
    if op == "linear":
        x = b.call(op, x=x, weight=b.weight(x.dtype, (width, depth)), bias=b.weight(x.dtype, (width,)))
    elif op == "addmm":
        x = b.call(op, x=b.weight(x.dtype, (width,)), left=x, right=b.weight(x.dtype, (depth, width)))
    else:
        flipped = b.one_in(5)
        weight = b.weight(x.dtype, (width, depth) if flipped else (depth, width))
        x = b.call(op, x=x, other=weight, transpose_other=flipped)
        if b.one_in(6):
            x = b.call("mul", x=x, other=nodes.scalar(b, x))
        x = b.call("add", x=x, other=b.weight(x.dtype, (width,)))
    return nodes.activation(b, x)


def _pair(b: Builder, *choices: int) -> Shape:
    first = b.pick(choices)
    return first, b.pick(choices) if b.one_in(4) else first


def convolution(b: Builder, x: Node) -> Node:
    x = ranked(b, x, 4)
    groups = b.pick((1, 1, 1, x.shape[1]))
    width = groups * b.pick((2, 1, 3, 8))
    weight = b.weight(x.dtype, (width, x.shape[1] // groups, *_pair(b, 3, 1, 2)))
    bias = b.weight(x.dtype, (width,)) if b.one_in(2) else None
    return b.call(
        "conv2d",
        x=x,
        weight=weight,
        bias=bias,
        stride=_pair(b, 1, 1, 2),
        padding=_pair(b, 1, 0),
        groups=groups,
    )


def batch_norm(b: Builder, x: Node) -> Node:
    channels = x.shape[1:2]
    mean, variance = b.weight(x.dtype, channels), b.weight(x.dtype, channels, lambda a: np.abs(a) + 0.1)
    b.untrack(mean, variance)
    affine = {name: b.weight(x.dtype, channels) for name in ("weight", "bias")}
    return b.call("batch_norm", x=x, running_mean=mean, running_var=variance, **affine)


def conv_block(b: Builder, x: Node) -> Node:
    """conv + batch norm + relu, at times with a residual."""
    x = convolution(b, x)
    if not b.one_in(4):
        x = batch_norm(b, x)
    if b.one_in(3):
        x = b.call("add", x=x, other=b.input(x.dtype, x.shape))
    return nodes.activation(b, x)


def pooling(b: Builder, x: Node) -> Node:
    x, op = ranked(b, x, 4), b.op("avg_pool2d avg_pool2d max_pool2d adaptive_avg_pool2d")
    if op == "adaptive_avg_pool2d":
        return b.call(op, x=x, output_size=_pair(b, 1, 2, 3))
    window = {"kernel_size": _pair(b, 2, 3), "stride": _pair(b, 2, 1, 3), "padding": _pair(b, 0, 1)}
    padded = {"count_include_pad": not b.one_in(3)} if op == "avg_pool2d" else {}
    return b.call(op, x=x, ceil_mode=not b.one_in(3), **window, **padded)


def _scaled(b: Builder, x: Node) -> Node:
    op = b.op("mul mul scale div")
    return b.call(op, x=x, **{"scale" if op == "scale" else "other": nodes.scalar(b, x) or 4})


def cast_scale(b: Builder, x: Node) -> Node:
    return _scaled(b, nodes.cast(b, x))


def scale_tril(b: Builder, x: Node) -> Node:
    x, diagonal = ranked(b, x, 2, 3, 4), b.pick((0, 1, -1))
    if b.one_in(2):
        return _scaled(b, b.call("tril", x=x, diagonal=diagonal))
    return b.call("tril", x=_scaled(b, x), diagonal=diagonal)


def reduced_chain(b: Builder, x: Node) -> Node:
    """A reduction of a pointwise chain. It mostly starts from a view, whose loops a compiler reorders."""
    if not b.one_in(4):
        x = ranked(b, x, 2, 3, 4)
        x = nodes.view(b, x) if b.one_in(3) else nodes.permutation(b, x)
    for _ in range(b.pick((1, 1, 2, 3))):
        x = b.pick(nodes.POINTWISE)(b, x)
    return nodes.reduction(b, x)


def attention(b: Builder, x: Node) -> Node:
    x = ranked(b, x, 4, 3)
    shape = (*x.shape[:-2], _width(b), x.shape[-1])
    keys, values = b.input(x.dtype, shape), b.input(x.dtype, shape)
    if b.one_in(4):
        return b.call("scaled_dot_product_attention", x=x, key=keys, value=values, is_causal=b.one_in(2))
    scores = _scaled(b, b.call("matmul", x=x, other=keys, transpose_other=True))
    if b.one_in(2):
        scores = b.call("add", x=scores, other=b.input(x.dtype, scores.shape[-2:]))
    return b.call("matmul", x=b.call("softmax", x=scores, dim=-1), other=values)


def aliased_write(b: Builder, x: Node) -> Node:
    """A write to a tensor or to its view, and then a read of the other."""
    view = nodes.view(b, x)
    written, read = (x, view) if b.one_in(2) else (view, x)
    nodes.write(b, written)
    return b.pick((nodes.reduction, nodes.arithmetic))(b, read)


def data_dependent(b: Builder, x: Node) -> Node:
    """Elements that a mask picks. If their number is always the same, they return to a static shape."""
    if not x.ndim:
        raise Stuck
    recipe = mask_operand(b.draw, x.shape)
    is_fixed = b.one_in(2)
    mask = b.given(recipe) if is_fixed else b.input("bool", x.shape)
    if b.one_in(2):
        picked = b.sized("masked_select", True, x=x, mask=mask)
    else:
        picked = b.call("gather_nd", x=x, index=b.sized("argwhere", True, x=mask))
    if b.one_in(2):
        picked = b.pick(nodes.SHAPE_BLIND)(b, picked)
    if is_fixed:
        return b.sized("reshape", False, x=picked, shape=(recipe.count,))
    return b.sized("sum", False, x=picked)


MOTIFS: dict[Rule, int] = {
    dense: 5,
    conv_block: 4,
    pooling: 5,
    cast_scale: 2,
    scale_tril: 1,
    reduced_chain: 8,
    attention: 2,
    aliased_write: 3,
    data_dependent: 1,
}
