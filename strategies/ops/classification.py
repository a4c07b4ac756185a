"""Losses over classes, which lie along axis 1, or along the only axis."""

import math
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Recipe, Selector, require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, weighted
from .._shapes import shapes
from .._tensors import index_operand
from .distance import without
from .formulas import detached
from .likelihood import labels, require_probabilities, require_weights
from .loss import REDUCTIONS, SOMETIMES, Reduction, reduced, require_paired
from .normalisation import require_parameter
from .operands import Arguments
from .softmax import log_softmax
from .steps import attribute, loosely
from .tempering import Changed, tempered, weights


def _class_axis(shape: Shape) -> int:
    return min(len(shape) - 1, 1)


def _class_weights(x: Ball, weight: Ball | None) -> tuple[int, Ball]:
    """The axis of the classes, and their weights along it."""
    axis = _class_axis(x.shape)
    require(x.ndim and x.shape[axis], "there are no classes")
    require_parameter(weight, (x.shape[axis],), x.dtype)
    weight = weight or x.constant(np.ones(x.shape[axis]))
    require_weights(weight)
    return axis, weight.reshape([size if i == axis else 1 for i, size in enumerate(x.shape)])


def _classes(x: Ball, axis: int, target: Ball, ignore_index: int) -> tuple[Array, Array]:
    """Each sample's class, and whether the sample counts. Both keep `axis`."""
    samples = x.shape[:axis] + x.shape[axis + 1 :]
    require(target.dtype in ("int64", "int32") and target.shape != x.shape, "the target must hold indices")
    require(target.size == math.prod(samples), "there must be one target for each sample", "shape")
    require(target.shape == samples, "the target has the shape of x without its classes")
    require(abs(ignore_index) < 2**31, "ignore_index must fit the target")
    kept = np.expand_dims(target.value != ignore_index, axis)
    classes = np.where(kept, np.expand_dims(target.value, axis), 0)
    require(((classes >= 0) & (classes < x.shape[axis])).all(), "a class is out of range", "index")
    return classes, kept


def _picked(x: Ball, axis: int, classes: Array, kept: Array) -> Ball:
    return x.move(lambda a: np.take_along_axis(a, classes, axis)).select(kept, 0)


def _combined(terms: Ball, shares: Ball, axis: int, reduction: str) -> Ball:
    """A sample's loss is the sum of its `terms` along `axis`. The mean divides by the sum of `shares`."""
    if reduction == "none":
        return without(terms.sum((axis,)), axis)
    if reduction == "sum":
        return reduced(terms, "sum")
    total = reduced(shares, "sum")
    # A mean with no weight has no value.
    return (reduced(terms, "sum") / total).undecided(total.value == 0)


def nll_loss(
    x: Ball,
    target: Selector,
    weight: Ball | None = None,
    ignore_index: int = -100,
    reduction: Reduction = "none",
) -> Ball:
    axis, per_class = _class_weights(x, weight)
    classes, kept = _classes(x, axis, target, ignore_index)
    shares, losses = _picked(per_class, axis, classes, kept), -_picked(loosely(x), axis, classes, kept)
    return _combined(losses * shares if weight else losses, shares, axis, reduction)


def cross_entropy(
    x: Ball,
    target: Selector | None = None,
    probabilities: Ball | None = None,
    weight: Ball | None = None,
    ignore_index: int = -100,
    reduction: Reduction = "none",
    label_smoothing: float = 0.0,
    *,
    weighs_samples: bool = False,
    float32_attributes: bool = False,
) -> Ball:
    """Against the classes in `target`, or against `probabilities`.

    With `weighs_samples`, a soft label weighs its whole sample by the mean of the classes' weights under it.
    """
    require(0 <= label_smoothing <= 1, "label_smoothing lies between 0 and 1", "range")
    axis, per_class = _class_weights(x, weight)
    logs, count = log_softmax(x, axis), x.shape[axis]
    if target is not None:
        require(probabilities is None, "there are two kinds of label")
        if not label_smoothing:
            return nll_loss(logs, target, weight, ignore_index, reduction)
        classes, kept = _classes(x, axis, target, ignore_index)
        wanted = x.constant(classes == np.arange(count).reshape(per_class.shape))
        shares = _picked(per_class, axis, classes, kept)
    else:
        require(probabilities is not None and ignore_index == -100, "only a class can be ignored")
        assert probabilities is not None
        require_paired(x, probabilities)
        require_probabilities(probabilities)
        kept = np.ones((*x.shape[:axis], 1, *x.shape[axis + 1 :]), bool)
        wanted, shares = probabilities.jittered(), x.constant(kept)
    # No probability times an infinite logarithm is NaN or zero.
    unknown = np.isinf(logs.value)
    if label_smoothing:
        smoothing = attribute(x, label_smoothing, float32_attributes)
        wanted = wanted * (-smoothing + 1) + smoothing / count
        # A kernel may add up all the logarithms before it scales them.
        unknown = unknown | np.isinf(reduced(detached(logs) * per_class, "sum").radius)
    if weighs_samples and weight:
        per_class = shares = (wanted * per_class).sum((axis,)).select(kept, 0)
    terms = (-logs * per_class * wanted).undecided(unknown).select(kept, 0)
    return _combined(terms, shares, axis, reduction)


@dataclass(frozen=True)
class _Ignoring:
    """Classes, of which none, some or all are the one to ignore."""

    classes: Recipe
    ignore_index: int

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = self.classes.fill(rng, value_kind)
        ignored = rng.random(tensor.shape) < rng.choice((0, 0.3, 1), p=(0.5, 0.47, 0.03))
        return tensor.with_values(np.where(ignored, self.ignore_index, tensor.values).astype(tensor.dtype))


def _scores(draw: st.DrawFn, dtype: str) -> tuple[Shape, Arguments]:
    rank = draw(weighted({2: 10, 1: 1, 3: 2, 4: 3, 5: 1}))
    sizes = list(draw(shapes(min_rank=rank, max_rank=rank)))
    axis = _class_axis(tuple(sizes))
    sizes[axis] = max(sizes[axis], 1)
    args = {"x": tempered(draw, dtype, tuple(sizes), SOMETIMES), "reduction": draw(REDUCTIONS)}
    if draw(one_in(3)):
        args["weight"] = weights(draw, dtype, (sizes[axis],))
    return tuple(sizes), args


def targets(draw: st.DrawFn, shape: Shape) -> Arguments:
    axis = _class_axis(shape)
    classes = index_operand(draw, shape[:axis] + shape[axis + 1 :], shape[axis])
    classes = replace(classes, dtype=draw(weighted({"int64": 7, "int32": 1})))
    ignored = pick(draw, (-100, -100, -100, 0, 1, shape[axis] - 1, shape[axis], 255, -1))
    return {"target": _Ignoring(classes, ignored), "ignore_index": ignored}


def _distributions(values: Array, _: str) -> Array:
    totals = values.sum(_class_axis(values.shape), np.float64, keepdims=True)
    return np.asarray(np.where(totals > 0, values / totals, 1 / values.shape[_class_axis(values.shape)]))


@composed
def _likelihoods(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, args = _scores(draw, dtype)
    return args | targets(draw, shape)


@composed
def _entropies(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, args = _scores(draw, dtype)
    args["label_smoothing"] = draw(weighted({0.0: 8, 0.1: 2, 0.5: 1, 1.0: 1}))
    if draw(one_in(3)):
        return args | {"probabilities": Changed(labels(draw, dtype, shape), _distributions, 0.9)}
    return args | targets(draw, shape)


OPS = (
    Op("nll_loss", "loss", _likelihoods, nll_loss, FLOATS, sentinel="ignore_index"),
    Op("cross_entropy", "loss", _entropies, cross_entropy, FLOATS, sentinel="ignore_index"),
)
