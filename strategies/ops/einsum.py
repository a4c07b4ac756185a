"""Sums of products over labelled axes: einsum, and the bilinear layer."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FLOATS, Array
from fuzzops.core.op import Op, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, Pullback
from fuzzops.reference.bounds import products

from .._choices import between, composed, one_in, pick, shuffled, weighted
from .._shapes import MOST_ELEMENTS, draw_broadcastable, shapes, sizes
from .._tensors import operand
from .linear import expanded
from .operands import Arguments, alike

Labels = tuple[int, ...]
"""One term of an equation: 0 stands for "a", 1 for "b", and -1 for an ellipsis."""
Term = tuple[Ball, Labels]

_ELLIPSIS = -1
_LETTERS = len(ascii_lowercase)
_MOST_AXES = 12


def _contracted(terms: Sequence[Term], output: Labels, lengths: Mapping[int, int], regrouped: bool) -> Ball:
    """The terms are exact, and have distinct labels at their full lengths.

    With `regrouped` a kernel may form partial sums or products that the formula does not have.
    """
    dtype, present = terms[0][0].dtype, {label for _, labels in terms for label in labels}
    values = [ball.value for ball, _ in terms]

    def total(arrays: Sequence[Array]) -> Array:
        pairs = [part for array, (_, labels) in zip(arrays, terms, strict=True) for part in (array, labels)]
        sums = np.einsum(*pairs, [label for label in output if label in present])
        kept = np.reshape(sums, [lengths[label] if label in present else 1 for label in output])
        return np.broadcast_to(kept, [lengths[label] for label in output])

    def pullback(place: int) -> Pullback:
        others = [(ball.conj(), labels) for other, (ball, labels) in enumerate(terms) if other != place]
        return lambda g: _contracted([(g, output), *others], terms[place][1], lengths, regrouped)

    value, count = total(values), math.prod(lengths[label] for label in present - set(output))
    error = None
    if terms[0][0].is_float and (count > 1 or len(terms) > 1):
        magnitude = total([bounds.finite_magnitude(value) for value in values])
        reach = total([np.maximum(bounds.finite_magnitude(value), 1) for value in values])
        whole = all(bounds.all_whole(value, None) for value in values)
        error = products.contracted(value, magnitude, reach, count, len(terms), dtype, whole)
        if regrouped:
            unsafe = products.regrouping_is_unsafe(reach, values, dtype)
            if any(np.isinf(value).any() for value in values):
                unsafe = unsafe | ~np.isfinite(value)
            error = np.where(unsafe, np.inf, error)
    return Ball(value, dtype, error).derived(*((ball, pullback(i)) for i, (ball, _) in enumerate(terms)))


def _spelt_out(labels: Labels, covered: int, widest: int) -> Labels:
    """With a label of its own for each of the `covered` axes of the ellipsis, aligned at the right."""
    own = range(_LETTERS + widest - covered, _LETTERS + widest)
    return tuple(letter for label in labels for letter in (own if label == _ELLIPSIS else (label,)))


def _diagonal(x: Ball, labels: Labels, lengths: Mapping[int, int]) -> Term:
    """`x` with one axis for each distinct label, at that label's full length."""
    distinct = tuple(dict.fromkeys(labels))
    if distinct != labels:
        x = x.move(lambda a: np.einsum(a, labels, distinct))
    return expanded(x, tuple(lengths[label] for label in distinct)), distinct


def _lengths(terms: Sequence[Term]) -> dict[int, int]:
    lengths: dict[int, int] = {}
    for ball, labels in terms:
        own = dict(zip(labels, ball.shape, strict=True))
        require(tuple(own[label] for label in labels) == ball.shape, "a diagonal is not square", "shape")
        lengths |= {label: broadcast((size,), (lengths.get(label, 1),))[0] for label, size in own.items()}
    require(len(lengths) <= _MOST_AXES, "there are too many axes")
    require_size(list(lengths.values()))
    return lengths


def einsum(
    x: Ball,
    x_labels: Labels,
    y: Ball | None = None,
    y_labels: Labels = (),
    z: Ball | None = None,
    z_labels: Labels = (),
    output: Labels | None = None,
) -> Ball:
    """Without `output` the equation has no arrow. An axis of length 1 broadcasts."""
    given = [(alike(x, b), labels) for b, labels in ((x, x_labels), (y, y_labels), (z, z_labels)) if b]
    require(y or not z, "a third operand needs a second")
    for labels in (x_labels, y_labels, z_labels, output or ()):
        known = all(_ELLIPSIS <= label < _LETTERS for label in labels)
        require(known and labels.count(_ELLIPSIS) <= 1, "a term is malformed")
    covered = [ball.ndim - sum(label != _ELLIPSIS for label in labels) for ball, labels in given]
    for (_, labels), count in zip(given, covered, strict=True):
        require(count == 0 or (count > 0 and _ELLIPSIS in labels), "a term does not fit its operand", "rank")
    widest, used = max(covered), [label for _, labels in given for label in labels if label != _ELLIPSIS]
    if output is None:
        output = (_ELLIPSIS, *sorted(label for label in used if used.count(label) == 1))
    require(len(set(output)) == len(output), "an output label is repeated", "axis")
    require(set(output) <= {*used, _ELLIPSIS}, "an output label is in no operand", "axis")
    terms = [(b, _spelt_out(labels, n, widest)) for (b, labels), n in zip(given, covered, strict=True)]
    lengths, output = _lengths(terms), _spelt_out(output, widest, widest)
    summed = {(label, size) for label, size in lengths.items() if label not in output}
    shared = all(summed <= set(zip(labels, ball.shape, strict=True)) for ball, labels in terms)
    regrouped = len(terms) > 2 or not shared
    result = _contracted([_diagonal(*term, lengths) for term in terms], output, lengths, regrouped)
    # A sum over nothing is zero, which a kernel may then multiply by a NaN or an infinity.
    is_empty = regrouped and any(not size for _, size in summed)
    if is_empty and not all(np.isfinite(ball.value).all() for ball, _ in terms):
        return result.undecided(np.ones(result.shape, bool))
    return result


def bilinear(x: Ball, other: Ball, weight: Ball, bias: Ball | None = None) -> Ball:
    """`x @ weight[k] @ other + bias[k]` for each output feature k."""
    require(x.ndim and x.ndim == other.ndim and weight.ndim == 3, "an operand has the wrong rank", "rank")
    require(x.shape[:-1] == other.shape[:-1], "the batches differ", "shape")
    require(weight.shape[1:] == (x.shape[-1], other.shape[-1]), "the weight does not fit", "shape")
    result = einsum(x, (_ELLIPSIS, 0), weight, (2, 0, 1), other, (_ELLIPSIS, 1))
    if bias is None:
        return result
    broadcast(bias.shape, result.shape)
    require(bias.shape == weight.shape[:1], "the bias must have one element for each output feature")
    total = result + alike(x, bias)
    return total.widened(bounds.carried_term(bias.value, x.shape[-1] * other.shape[-1], x.dtype))


@composed
def _einsums(draw: st.DrawFn, dtype: str) -> Arguments:
    batch: Shape | None = draw(shapes(max_rank=2, max_size=3)) if draw(one_in(3)) else None
    room = MOST_ELEMENTS // max(math.prod(batch or ()), 1)
    lengths = draw(shapes(min_rank=1, max_rank=5, max_size=129, max_elements=room))
    names = shuffled(draw, range(len(lengths)))
    args: Arguments = {}
    used: list[int] = []
    for name in "xyz"[: draw(weighted({1: 3, 2: 6, 3: 2}))]:
        count = 0 if draw(one_in(15)) else draw(between(1, min(len(names), 4)))
        labels: list[int] = shuffled(draw, names)[:count]
        own = {label: 1 if draw(one_in(25)) else lengths[label] for label in labels}
        short = [label for label in labels if own[label] <= 9]
        if draw(one_in(6)) and short:
            labels.insert(draw(between(0, count)), pick(draw, short))
        shape = [own[label] for label in labels]
        if batch is not None and not draw(one_in(4)):
            place = draw(between(0, len(labels))) if draw(one_in(3)) else 0
            shape[place:place] = draw_broadcastable(draw, batch)
            labels.insert(place, _ELLIPSIS)
        args |= {name: operand(draw, dtype, tuple(shape)), f"{name}_labels": tuple(labels)}
        used += labels
    if not draw(one_in(4)):
        order = shuffled(draw, sorted(set(used)))
        args["output"] = tuple(label for label in order if not draw(one_in(8 if label < 0 else 2)))
    return args


@composed
def _bilinears(draw: st.DrawFn, dtype: str) -> Arguments:
    features = draw(shapes(min_rank=3, max_rank=3, max_size=65, max_elements=1100))
    batch = draw(shapes(max_rank=3, max_size=3)) if draw(one_in(4)) else (draw(sizes(max_size=9)),)
    return {
        "x": operand(draw, dtype, (*batch, features[1])),
        "other": operand(draw, dtype, (*batch, features[2])),
        "weight": operand(draw, dtype, features),
        "bias": operand(draw, dtype, features[:1]) if draw(one_in(2)) else None,
    }


OPS = (
    # Frameworks differ in whether the sums of narrower integers are widened.
    Op("einsum", "linear", _einsums, einsum, (*FLOATS, "int64", *COMPLEX)),
    Op("bilinear", "linear", _bilinears, bilinear, FLOATS),
)
