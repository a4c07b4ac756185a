"""The exact runs of calls that inference passes look for, which free growth would seldom hit."""

import math

from . import motifs, nodes
from .builder import Builder, Node
from .kinds import KINDS
from .nodes import Rule

_HEADS_FIRST = (0, 2, 1, 3)


def _scale(b: Builder, x: Node) -> Node:
    bias = nodes.scalar(b, x) if b.one_in(3) else 0
    return b.call("scale", x=x, scale=nodes.scalar(b, x), bias=bias, bias_after_scale=not b.one_in(4))


def _factor(b: Builder, length: int) -> int:
    return b.pick([divisor for divisor in range(2, length) if not length % divisor] or [1])


def _product(b: Builder, x: Node) -> Node:
    return b.call("matmul", x=x, other=b.weight(x.dtype, (x.shape[-1], b.pick((4, 3, 1, 8)))))


def _swapped(b: Builder, x: Node) -> Node:
    return b.call("transpose", x=x, dim0=-1, dim1=-2)


def _epilogue(b: Builder, x: Node) -> Node:
    """What a kernel can do to its result on the way out."""
    op = b.op("relu relu scale clamp unsqueeze reshape")
    if op == "clamp":
        return b.call(op, x=x, min=b.pick((0, -1)), max=b.pick((6, 1)))
    if op == "unsqueeze":
        return b.call(op, x=x, dim=b.pick(range(x.ndim + 1)))
    if op == "reshape":
        return b.call(op, x=x, shape=(*x.shape[:-2], math.prod(x.shape[-2:])))
    return _scale(b, x) if op == "scale" else nodes.activation(b, x)


def dressed_product(b: Builder, x: Node) -> Node:
    """A scale or a transpose on either side of a matmul."""
    x = motifs.ranked(b, x, 2, 3, 4)
    if b.one_in(2):
        x = b.pick((_scale, _swapped))(b, x)
    return b.pick((_scale, _swapped, nodes.activation, _epilogue))(b, _product(b, x))


def reshaped_dense(b: Builder, x: Node) -> Node:
    """A dense layer on flattened rows, whose bias is added once they are unflattened."""
    x = _product(b, motifs.ranked(b, x, 2))
    x = b.call("reshape", x=x, shape=(_factor(b, x.shape[0]), -1, x.shape[1]))
    return b.call("add", x=x, other=b.weight(x.dtype, b.pick((x.shape[-1:], (1, 1, x.shape[-1])))))


def projections(b: Builder, x: Node) -> Node:
    """Several weights on one input, as for queries, keys and values."""
    x = motifs.ranked(b, x, 2, 3)
    return [_product(b, x) for _ in range(b.pick((3, 2)))][-1]


def split_heads(b: Builder, x: Node) -> Node:
    x = motifs.ranked(b, x, 3)
    heads = _factor(b, x.shape[2])
    x = b.call("reshape", x=x, shape=(*x.shape[:2], heads, x.shape[2] // heads))
    x = b.call("permute", x=x, dims=_HEADS_FIRST)
    return b.call("matmul", x=x, other=b.input(x.dtype, x.shape), transpose_other=True)


def merged_heads(b: Builder, x: Node) -> Node:
    x = motifs.ranked(b, x, 4)
    x = b.call("matmul", x=x, other=b.input(x.dtype, (*x.shape[:2], x.shape[3], b.pick((4, 3, 1)))))
    x = b.call("permute", x=x, dims=_HEADS_FIRST)
    return b.call("reshape", x=x, shape=(*x.shape[:2], math.prod(x.shape[2:])))


def _added(b: Builder, x: Node) -> Node:
    """A bias for each channel, a row that only looks like one, or a residual."""
    per_channel = (1, x.shape[1], *(1,) * (x.ndim - 2))
    shape = b.pick((per_channel, per_channel, x.shape[-1:], x.shape))
    return b.call("add", x=x, other=(b.input if shape == x.shape else b.weight)(x.dtype, shape))


def other_convolution(b: Builder, x: Node) -> Node:
    """A transposed or a three-dimensional one, with a bias, a batch norm or both after it."""
    op, width = b.op("conv_transpose2d conv_transpose2d conv3d"), b.pick((2, 3, 4))
    x = motifs.ranked(b, x, 4) if op != "conv3d" else b.input(x.dtype, (2, b.pick((2, 1, 3)), 2, 3, 4))
    channels = (width, x.shape[1]) if op == "conv3d" else (x.shape[1], width)
    weight = b.weight(x.dtype, (*channels, *(b.pick((2, 1)),) * (x.ndim - 2)))
    if op not in KINDS:
        b.untrack(x, weight)
    x = b.call(op, x=x, weight=weight)
    for rule in b.pick(((_added,), (motifs.batch_norm,), (_added, motifs.batch_norm))):
        x = rule(b, x)
    return x


def convolution_tail(b: Builder, x: Node) -> Node:
    x = motifs.convolution(b, x)
    return nodes.activation(b, _added(b, x) if b.one_in(2) else x)


def joined_convolutions(b: Builder, x: Node) -> Node:
    x = motifs.ranked(b, x, 4)
    weights = [b.weight(x.dtype, (b.pick((2, 1, 3)), x.shape[1], 1, 1)) for _ in range(2)]
    branches = tuple(b.call("conv2d", x=x, weight=weight) for weight in weights)
    return nodes.activation(b, b.call("cat", tensors=branches, dim=1))


def normalised_activation(b: Builder, x: Node) -> Node:
    return b.call("relu", x=motifs.batch_norm(b, motifs.ranked(b, x, 4, 2, 3)))


def shuffled_channels(b: Builder, x: Node) -> Node:
    if not b.calls:
        x = b.input(x.dtype, (b.pick((2, 1)), b.pick((6, 4, 8)), 2, 3))
    shape = motifs.ranked(b, x, 4).shape
    groups = _factor(b, shape[1])
    x = b.call("reshape", x=x, shape=(shape[0], groups, shape[1] // groups, *shape[2:]))
    return b.call("reshape", x=b.call("permute", x=x, dims=(0, 2, 1, 3, 4)), shape=shape)


def moved_twice(b: Builder, x: Node) -> Node:
    x = motifs.ranked(b, x, 3, 4)
    if b.one_in(2):
        return _epilogue(b, _swapped(b, x)) if b.one_in(2) else _swapped(b, nodes.view(b, x))
    x = x if 1 in x.shape else b.call("unsqueeze", x=x, dim=1)
    return _swapped(b, b.call("squeeze", x=x, dim=x.shape.index(1)))


def pointwise_pair(b: Builder, x: Node) -> Node:
    op = b.op("add sub mul softplus sigmoid scale")
    if op == "sigmoid":
        return b.call("mul", x=x, other=b.call(op, x=x))
    if op == "scale":
        return _scale(b, _scale(b, x))
    if op == "softplus":
        return nodes.activation(b, b.call(op, x=x, beta=b.pick((1.0, 2.0))))
    return _epilogue(b, b.call(op, x=x, other=nodes.partner(b, x)))


MOTIFS: dict[Rule, int] = {
    dressed_product: 2,
    reshaped_dense: 1,
    projections: 1,
    split_heads: 1,
    merged_heads: 1,
    other_convolution: 1,
    convolution_tail: 1,
    joined_convolutions: 1,
    normalised_activation: 1,
    shuffled_channels: 1,
    moved_twice: 1,
    pointwise_pair: 2,
}
