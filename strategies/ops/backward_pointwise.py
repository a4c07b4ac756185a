"""The backward ops of activations and of dropout."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import accumulator, fits
from fuzzops.core.op import Axis, Op, Scalar, Selector, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._shapes import shapes
from .._tensors import operand
from . import activation, sigmoidal, special
from .formulas import product
from .operands import Arguments
from .piecewise import Piece, attribute, piecewise
from .pointwise import Map, Points
from .pullbacks import (
    Strategy,
    backward_op,
    forward_op,
    in_any_order,
    pulled_back,
    require_shape,
    result_shape,
    where_finite,
)
from .tempering import tempered

_FACTORS = (1.0, 0.5, 2.0, 1.7, 0.1)
_KEPT_SCALES = (2.0, 1 / 0.9, 1.0, 0.0, 1.25, 100.0)


def _require_alike(grad_output: Ball, saved: Ball) -> None:
    require_shape(saved, grad_output.shape, grad_output.dtype, "the saved tensor")


def _constant(x: Ball, number: float) -> Ball:
    require(fits(number, x.dtype) and math.isfinite(number), "the parameter must be finite")
    return attribute(x, number)


def threshold_backward(grad_output: Ball, x: Ball, threshold: Scalar = 0) -> Ball:
    """At the threshold itself it is zero: relu's backward gives its result as `x`."""
    _require_alike(grad_output, x)
    require(threshold == threshold, "the threshold must be a number")
    edge = attribute(x, threshold)
    above, near = x.value > edge.value, (edge.radius > 0) & (np.abs(x.value - edge.value) <= edge.radius)
    unknown = near | np.isnan(x.value) | ~(above | np.isfinite(grad_output.value))
    return grad_output.select(above, 0).undecided(unknown)


def tanh_backward(grad_output: Ball, output: Ball) -> Ball:
    _require_alike(grad_output, output)
    return grad_output * (-(output * output) + 1)


def sigmoid_backward(grad_output: Ball, output: Ball) -> Ball:
    _require_alike(grad_output, output)
    return product(grad_output, output, -output + 1)


def gelu_backward(grad_output: Ball, x: Ball, approximate: Literal["none", "tanh"] = "none") -> Ball:
    return where_finite(pulled_back(sigmoidal.gelu, grad_output, x, approximate))


def silu_backward(grad_output: Ball, x: Ball) -> Ball:
    return where_finite(pulled_back(sigmoidal.silu, grad_output, x))


def mish_backward(grad_output: Ball, x: Ball) -> Ball:
    return where_finite(pulled_back(sigmoidal.mish, grad_output, x))


def softplus_backward(grad_output: Ball, x: Ball, beta: float = 1.0, threshold: float = 20.0) -> Ball:
    return where_finite(pulled_back(sigmoidal.softplus, grad_output, x, beta, threshold))


def glu_backward(grad_output: Ball, x: Ball, dim: Axis = -1) -> Ball:
    gradient = where_finite(pulled_back(sigmoidal.glu, grad_output, x, dim))
    first = np.split(x.value, 2, dim)[0]
    factors = (np.concatenate([half, half], dim) for half in (grad_output.value, first))
    return in_any_order(gradient, accumulator(x.dtype), *factors)


def logit_backward(grad_output: Ball, x: Ball, eps: float | None = None) -> Ball:
    return where_finite(pulled_back(special.logit, grad_output, x, eps))


def hardtanh_backward(grad_output: Ball, x: Ball, min_val: Scalar = -1, max_val: Scalar = 1) -> Ball:
    return where_finite(pulled_back(activation.hardtanh, grad_output, x, min_val, max_val))


def hardswish_backward(grad_output: Ball, x: Ball) -> Ball:
    return where_finite(pulled_back(activation.hardswish, grad_output, x))


def hardsigmoid_backward(grad_output: Ball, x: Ball) -> Ball:
    return where_finite(pulled_back(activation.hardsigmoid, grad_output, x))


def leaky_relu_backward(
    grad_output: Ball, x: Ball, negative_slope: float = 0.01, self_is_result: bool = False
) -> Ball:
    require(not self_is_result or negative_slope >= 0, "the result does not tell the sign of the input")
    return where_finite(pulled_back(activation.leaky_relu, grad_output, x, negative_slope))


def elu_backward(
    grad_output: Ball, alpha: float, scale: float, input_scale: float, is_result: bool, self_or_result: Ball
) -> Ball:
    """Of `scale * x` above zero, and `scale * alpha * (exp(input_scale * x) - 1)` below."""
    require(not is_result or min(alpha, scale, input_scale) > 0, "the result does not tell the input's sign")
    gain, rate = _constant(self_or_result, scale), _constant(self_or_result, input_scale)
    depth = _constant(self_or_result, alpha) * gain

    def elu(x: Ball) -> Ball:
        # A slope that is formed from the result cancels far below zero.
        height = (x if is_result else ((x * rate).exp() - 1) * depth) + depth
        return piecewise(x, Piece(0, height * rate), (0, Piece(0, gain)))

    gradient = where_finite(pulled_back(elu, grad_output, self_or_result))
    below = np.minimum(self_or_result.value, 0)
    factors = (
        grad_output.value,
        alpha,
        scale,
        input_scale,
        below if is_result else np.exp(below * input_scale),
    )
    return in_any_order(gradient, accumulator(gradient.dtype), *factors)


def native_dropout_backward(grad_output: Ball, mask: Selector, scale: float = 1.0) -> Ball:
    require_shape(mask, grad_output.shape, "bool", "the mask")
    scaled = grad_output * _constant(grad_output, scale)
    return scaled.select(mask.value, 0).undecided(~mask.value & ~np.isfinite(scaled.value + scaled.radius))


def _like(ops: Sequence[Op], name: str, *unused: str) -> Strategy:
    """The arguments of a pointwise forward op, and a gradient."""

    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        args = draw(forward_op(ops, name).arguments(dtype))
        upstream = tempered(draw, dtype, args["x"].values.shape)
        return {"grad_output": upstream} | {key: arg for key, arg in args.items() if key not in unused}

    return arguments


def _of_result(squash: Map, *marks: float) -> Strategy:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        shape = draw(shapes())
        output = Points(operand(draw, dtype, shape), squash, marks)
        return {"grad_output": tempered(draw, dtype, shape), "output": output}

    return arguments


@composed
def _thresholds(draw: st.DrawFn, dtype: str) -> Arguments:
    """Often relu's."""
    return draw(_THRESHOLD(dtype)) if draw(one_in(2)) else draw(_RELU(dtype)) | {"threshold": 0}


@composed
def _hardtanhs(draw: st.DrawFn, dtype: str) -> Arguments:
    return draw(_RELU6(dtype)) | {"min_val": 0, "max_val": 6} if draw(one_in(3)) else draw(_HARDTANH(dtype))


@composed
def _leaky_relus(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_LEAKY(dtype))
    return args | {"self_is_result": args["negative_slope"] >= 0 and draw(one_in(3))}


@composed
def _elus(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_ELU(dtype))
    args["self_or_result"] = args.pop("x")
    if draw(one_in(2)):
        args |= {name: pick(draw, _FACTORS) for name in ("scale", "input_scale")}
    return {"scale": 1.0, "input_scale": 1.0} | args | {"is_result": args["alpha"] > 0 and draw(one_in(2))}


@composed
def _glus(draw: st.DrawFn, dtype: str) -> Arguments:
    glu = forward_op(sigmoidal.OPS, "glu")
    args = draw(glu.arguments(dtype))
    return {"grad_output": tempered(draw, dtype, result_shape(glu, args))} | args


@composed
def _dropouts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    tensors = {"grad_output": operand(draw, dtype, shape), "mask": operand(draw, "bool", shape)}
    return tensors | {"scale": pick(draw, _KEPT_SCALES)}


_RELU, _RELU6, _HARDTANH, _LEAKY, _ELU = (
    _like(activation.OPS, name) for name in ("relu", "relu6", "hardtanh", "leaky_relu", "elu")
)
_THRESHOLD = _like(activation.OPS, "threshold", "value")

OPS = (
    backward_op(threshold_backward, _thresholds),
    backward_op(tanh_backward, _of_result(np.tanh, -1, 1)),
    backward_op(sigmoid_backward, _of_result(sigmoidal.sigmoid.values, 0, 1)),
    backward_op(gelu_backward, _like(sigmoidal.OPS, "gelu")),
    backward_op(silu_backward, _like(sigmoidal.OPS, "silu")),
    backward_op(mish_backward, _like(sigmoidal.OPS, "mish")),
    backward_op(softplus_backward, _like(sigmoidal.OPS, "softplus")),
    backward_op(glu_backward, _glus),
    backward_op(logit_backward, _like(special.OPS, "logit")),
    backward_op(hardtanh_backward, _hardtanhs),
    backward_op(hardswish_backward, _like(activation.OPS, "hardswish")),
    backward_op(hardsigmoid_backward, _like(activation.OPS, "hardsigmoid")),
    backward_op(leaky_relu_backward, _leaky_relus),
    backward_op(elu_backward, _elus),
    backward_op(native_dropout_backward, _dropouts),
)
