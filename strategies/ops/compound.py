"""Pointwise ops that take several arithmetic steps."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, NUMBERS, Array
from fuzzops.core.op import Op, Scalar, broadcast, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, sampled_from, weighted
from .._shapes import MOST_ELEMENTS, shapes
from .._tensors import operand
from .._values import scalars
from .formulas import any_of, detached, guarded_if_empty, product, ratio, spread
from .operands import Arguments, alike
from .pairs import broadcast_operand
from .promotion import Operand


def _together(x: Ball, *others: Ball | float) -> list[Ball]:
    balls = [x, *(alike(x, operand) for operand in others)]
    broadcast(*(ball.shape for ball in balls))
    return spread(*guarded_if_empty(balls))


def lerp(x: Ball, end: Ball, weight: Operand) -> Ball:
    a, b, w = _together(x, end, weight)
    p, q, t = map(detached, (a, b, w))
    rest = -t + 1
    result = any_of(p + t * (q - p), q - rest * (q - p), rest * p + t * q).derived(
        (a, lambda g: any_of(g * rest, g - g * t)),
        (b, lambda g: g * t),
        (w, lambda g: any_of(g * (q - p), g * q - g * p)),
    )
    # With an infinity the documented formula is NaN, where these equal ones may give the limit.
    return result.undecided(np.isinf(a.value) | np.isinf(b.value) | np.isinf(w.value))


def addcmul(x: Ball, tensor1: Ball, tensor2: Ball, value: Scalar = 1) -> Ball:
    a, b, c, factor = _together(x, tensor1, tensor2, value)
    return a + product(factor, b, c)


def addcdiv(x: Ball, tensor1: Ball, tensor2: Ball, value: Scalar = 1) -> Ball:
    a, b, c, factor = _together(x, tensor1, tensor2, value)
    above, below = detached(b), detached(c)

    def of_divisor(g: Ball) -> Ball:
        square = below * below
        once = ratio(factor, above, below)
        return -any_of(
            ratio(g, once, below), g * ratio(factor, above, square), product(g, factor, above) / square
        )

    return a + ratio(factor, above, below).derived((b, lambda g: ratio(g, factor, below)), (c, of_divisor))


def scale(x: Ball, scale: Scalar = 1, bias: Scalar = 0, bias_after_scale: bool = True) -> Ball:
    factor, term = alike(x, scale), alike(x, bias)
    return x * factor + term if bias_after_scale else (x + term) * factor


def add_n(inputs: tuple[Ball, ...]) -> Ball:
    require(inputs, "there must be a tensor to add")
    first = inputs[0]
    require(all(operand.dtype == first.dtype for operand in inputs), "the operands must have one dtype")
    require(all(operand.shape == first.shape for operand in inputs), "the shapes differ", "shape")
    exact = all(operand.error is None for operand in inputs)
    errors = (
        None if exact else np.stack([np.broadcast_to(operand.radius, operand.shape) for operand in inputs])
    )
    stack = Ball(np.stack([operand.value for operand in inputs]), first.dtype, errors)
    total = stack.total(lambda terms: terms.sum(0), len(inputs), narrow=True)
    return total.derived(*((operand, lambda g: g) for operand in inputs))


def _operands(draw: st.DrawFn, dtype: str, *names: str) -> Arguments:
    shape = draw(shapes())
    if draw(one_in(2)):
        return {name: broadcast_operand(draw, dtype, shape) for name in names}
    return {name: operand(draw, dtype, shape) for name in names}


def _nan_for_infinity(values: Array) -> Array:
    return np.where(np.isinf(values), values.dtype.type(np.nan), values)


@composed
def _lerps(draw: st.DrawFn, dtype: str) -> Arguments:
    drawn = _operands(draw, dtype, "x", "end", "weight")
    if not draw(one_in(4)):
        drawn = {name: replace(recipe, restrict=_nan_for_infinity) for name, recipe in drawn.items()}
    if draw(one_in(2)):
        drawn["weight"] = float(draw(sampled_from((0.5, 0.25, 0.9, 0.999)) | scalars(dtype)))
    return drawn


@composed
def _triples(draw: st.DrawFn, dtype: str) -> Arguments:
    value = draw(scalars(dtype)) if draw(one_in(2)) else 1
    return _operands(draw, dtype, "x", "tensor1", "tensor2") | {"value": value}


@composed
def _scales(draw: st.DrawFn, dtype: str) -> Arguments:
    return {
        "x": operand(draw, dtype, draw(shapes())),
        "scale": draw(scalars(dtype)),
        "bias": 0 if draw(one_in(3)) else draw(scalars(dtype)),
        "bias_after_scale": not draw(one_in(2)),
    }


@composed
def _addends(draw: st.DrawFn, dtype: str) -> Arguments:
    # Kernels unroll the sum, up to eight or nine terms at a time.
    count = draw(weighted({2: 6, 1: 2, 3: 5, 4: 2, 5: 1, 8: 1, 9: 1, 10: 1, 17: 1}))
    shape = draw(shapes(max_elements=MOST_ELEMENTS // count))
    return {"inputs": tuple(operand(draw, dtype, shape) for _ in range(count))}


OPS = (
    Op("lerp", "binary", _lerps, lerp, FLOATS, broadcasts=True),
    Op("addcmul", "binary", _triples, addcmul, NUMBERS, broadcasts=True),
    Op("addcdiv", "binary", _triples, addcdiv, FLOATS, broadcasts=True),
    Op("scale", "binary", _scales, scale, NUMBERS),
    Op("add_n", "binary", _addends, add_n, NUMBERS),
)
