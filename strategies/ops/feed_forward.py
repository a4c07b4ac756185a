"""What follows attention in a language model: a gated activation, experts' products, and the loss."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS, HALVES
from fuzzops.core.op import Op, Selector, broadcast, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick, weighted
from .._layouts import Layout, draw_layout
from .._shapes import shapes, sizes
from .._tensors import operand
from .attention import NEARLY_ALWAYS, small
from .classification import cross_entropy, targets
from .formulas import any_of, detached, product
from .loss import REDUCTIONS, Reduction
from .multi_head import projected
from .operands import Arguments, alike
from .sigmoidal import sigmoid, silu
from .tempering import Changed, weights

# Grouped kernels load whole vectors of 16 bytes, which is so many elements of a half type.
_ALIGNMENT = 8


def silu_and_mul(x: Ball, other: Ball | None = None) -> Ball:
    """SwiGLU: `silu(x) * other`. Without `other`, the two are the halves of the last axis."""
    if other is None:
        require(x.ndim, "a scalar has no halves")
        require(x.shape[-1] % 2 == 0, "the last axis must have an even length", "shape")
        x, other = x.move(lambda a: np.split(a, 2, -1)[0]), x.move(lambda a: np.split(a, 2, -1)[1])
    broadcast(x.shape, alike(x, other).shape)
    require(x.shape == other.shape, "the operands must have one shape")
    gate, factor = sigmoid(detached(x)), detached(other)
    slope = gate * (detached(x) * (-gate + 1) + 1)
    activated = detached(silu(detached(x)))
    # A fused kernel may multiply in any order. At minus infinity the gate's limit is right too.
    result = any_of(activated * factor, product(detached(x), gate, factor)).undecided(np.isneginf(x.value))

    def of_x(g: Ball) -> Ball:
        # Autograd multiplies by x before it does by the gate's slope, which is zero by then.
        return product(g, slope, factor).undecided(np.isinf(product(g, factor, detached(x)).radius))

    return detached(result).derived(
        (x, of_x),
        (other, lambda g: any_of(g * activated, product(g, detached(x), gate))),
    )


def _groups(offs: Ball | None, length: int, count: int | None) -> list[slice]:
    require(offs is not None, "a matrix needs offsets", "shape")
    assert offs is not None
    require(offs.dtype == "int32" and offs.ndim == 1 and offs.size, "the offsets must be a vector of int32")
    require(count in (None, offs.size), "there must be an offset for each group", "shape")
    ends = offs.value.tolist()
    require([0, *ends, length] == sorted([0, *ends, length]), "the offsets must ascend within the axis")
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def _part(x: Ball, key: tuple[slice | int, ...]) -> Ball:
    return x.move(lambda a: a[key])


def _assembled(shape: Shape, parts: list[tuple[tuple[slice | int, ...], Ball]]) -> Ball:
    """Each part at its key. Together they fill the shape."""
    first = parts[0][1]
    value, error = np.zeros(shape, first.value.dtype), np.zeros(shape)
    for key, part in parts:
        value[key], error[key] = part.value, part.radius
    return Ball(value, first.dtype, error).derived(
        *((part, lambda g, key=key: _part(g, key)) for key, part in parts)
    )


def grouped_mm(x: Ball, other: Ball, offs: Selector | None = None) -> Ball:
    """A product for each group. An operand of three axes has a matrix for each, and a matrix is cut.

    `offs` are the groups' ends: along the rows of `x`, along the columns of `other`, or for two matrices
    along the inner axis. Only there may they leave a rest, since one in the result would be unwritten.
    """
    require({x.ndim, alike(x, other).ndim} <= {2, 3}, "an operand must have two or three axes", "rank")
    (rows, inner), columns, whole = x.shape[-2:], other.shape[-1], slice(None)
    require(inner == other.shape[-2], "the inner sizes differ", "shape" if x.ndim + other.ndim > 4 else None)
    require_size((*x.shape[:-2], rows, columns))
    if x.ndim == other.ndim == 3:
        require(offs is None, "stacks of matrices take no offsets")
        require(x.shape[0] == other.shape[0], "the numbers of groups differ", "shape")
        return x @ other
    if x.ndim == other.ndim:
        groups = _groups(offs, inner, None)
        require_size(shape := (len(groups), rows, columns))
        return _assembled(
            shape, [((k,), _part(x, (whole, cut)) @ _part(other, (cut,))) for k, cut in enumerate(groups)]
        )
    length, stack = (rows, other) if x.ndim == 2 else (columns, x)
    groups = _groups(offs, length, stack.shape[0])
    require(groups[-1].stop == length, "the groups must cover the result")
    keys = [(cut,) if x.ndim == 2 else (whole, cut) for cut in groups]
    products = [
        _part(x, key) @ _part(other, (k,)) if x.ndim == 2 else _part(x, (k,)) @ _part(other, key)
        for k, key in enumerate(keys)
    ]
    return _assembled((rows, columns), list(zip(keys, products, strict=True)))


def linear_cross_entropy(
    x: Ball,
    linear_weight: Ball,
    target: Selector,
    linear_bias: Ball | None = None,
    weight: Ball | None = None,
    reduction: Reduction = "none",
    ignore_index: int = -100,
    label_smoothing: float = 0.0,
    batch_chunk_size: int | None = None,
) -> Ball:
    """The loss of the logits `linear(x, linear_weight, linear_bias)`, formed for so many rows at a time."""
    require(x.ndim in (1, 2), "x must be a vector or a matrix", "rank")
    require(batch_chunk_size is None or batch_chunk_size > 0, "a chunk must have rows")
    logits = projected(x, linear_weight, linear_bias)
    # One sample's NaN reaches the gradient of every weight, unless a kernel skips it as ignored.
    is_unsafe = not np.isfinite(logits.value + logits.radius).all()
    options = (target, None, weight, ignore_index, reduction, label_smoothing)
    loss = cross_entropy(logits, *options)
    # So does that of a mean with no weight.
    if logits.tracked and (is_unsafe or np.isnan(loss.value).any()):
        loss = cross_entropy(logits.gradient_undecided(True), *options)
    # A kernel may form an ignored sample's logits, and multiply its loss by zero.
    return loss.undecided(np.isinf(logits.radius).any())


@composed
def _gates(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(2)):
        shape = draw(shapes())
        return {"x": operand(draw, dtype, shape), "other": operand(draw, dtype, shape)}
    *batch, width = draw(shapes(min_rank=1, max_elements=4100))
    return {"x": operand(draw, dtype, (*batch, 2 * width))}


@dataclass(frozen=True)
class _Offsets:
    """The ends of `count` groups along an axis of `length`. Some groups are empty, as experts may be idle."""

    count: int
    length: int
    covers: bool
    layout: Layout

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        step = _ALIGNMENT if value_kind < 0.3 else 1
        ends = np.sort(rng.integers(self.length // step + 1, size=self.count) * step).astype(np.int32)
        if self.covers or rng.random() < 0.7:
            ends[-1] = self.length
        return Tensor("int32", ends, *self.layout)


@composed
def _grouped_products(draw: st.DrawFn, dtype: str) -> Arguments:
    ranks = draw(weighted({(2, 3): 4, (2, 2): 2, (3, 2): 1, (3, 3): 1}))
    count, is_aligned = draw(between(1, 4)), not draw(one_in(6))
    rows = draw(sizes(max_size=65))
    inner, columns = (
        pick(draw, (1, 1, 1, 2, 3, 4, 8)) * _ALIGNMENT if is_aligned else draw(sizes(max_size=33))
        for _ in range(2)
    )
    args: Arguments = {
        name: operand(draw, dtype, (count, *matrix)[-rank:])
        for name, matrix, rank in (("x", (rows, inner), ranks[0]), ("other", (inner, columns), ranks[1]))
    }
    if ranks != (3, 3):
        length = {(2, 3): rows, (2, 2): inner, (3, 2): columns}[ranks]
        args["offs"] = _Offsets(count, length, ranks != (2, 2), draw_layout(draw, (count,), False))
    return args


@composed
def _projected_losses(draw: st.DrawFn, dtype: str) -> Arguments:
    features, classes = draw(sizes(min_size=1, max_size=33)), draw(sizes(min_size=1, max_size=257))
    batch = () if draw(one_in(10)) else (draw(sizes(max_size=33)),)

    def data(*shape: int) -> Changed:
        return Changed(operand(draw, dtype, shape), small, NEARLY_ALWAYS)

    return {
        "x": data(*batch, features),
        "linear_weight": data(classes, features),
        "linear_bias": data(classes) if draw(one_in(3)) else None,
        "weight": weights(draw, dtype, (classes,)) if draw(one_in(3)) else None,
        "reduction": draw(REDUCTIONS),
        "label_smoothing": draw(weighted({0.0: 10, 0.1: 1, 1.0: 1})),
        "batch_chunk_size": pick(draw, (None, None, 1, 2, 3, 8, max(math.prod(batch), 1))),
    } | targets(draw, (*batch, classes))


OPS = (
    Op("silu_and_mul", "activation", _gates, silu_and_mul, FLOATS),
    Op("grouped_mm", "linear", _grouped_products, grouped_mm, ("float32", *HALVES)),
    Op(
        "linear_cross_entropy",
        "loss",
        _projected_losses,
        linear_cross_entropy,
        FLOATS,
        sentinel="ignore_index",
    ),
)
