"""The rules that call a reference of the catalogue, which knows the other formulas that are in use."""

from functools import partial
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.grammar import Kind
from fuzzops.core.op import LOSS_REDUCTIONS
from fuzzops.reference import bounds
from fuzzops.reference.aten import precision
from fuzzops.reference.aten.call import Call, NoRule, Rule, doubtful
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite
from fuzzops.reference.propagation import carried

_SMOOTH = "exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tanh sigmoid erf silu gelu"
"""Their references pass on the error of an operand."""
_AT_CORNERS = """tan asin acos atan sinh cosh asinh acosh atanh erfc mish softplus hardsigmoid hardswish
    leaky_relu threshold celu softshrink hardshrink logit atan2 hypot logaddexp xlogy lerp"""
_LOSSES = "mse_loss smooth_l1_loss huber_loss binary_cross_entropy binary_cross_entropy_with_logits"
_EXPONENT_ULPS = 2
"""A kernel may scale the argument of an exponential, to take it to the base 2."""
_PERIODIC_RADIUS = 0.5
"""The slopes at the ends of a wider bound say nothing of those within."""
_MASKED_IN_FLOAT16 = -FORMATS["float16"].max / 2


def applied(name: str, **args: Any) -> Ball:
    """Its first result."""
    reference = catalogue.ops()[name].reference
    assert reference
    results = reference(**args)
    first: Ball = results[0] if isinstance(results, tuple) else results
    return first


def at_corners(name: str, kind: Kind = "pointwise", **args: Any) -> Ball:
    """For a reference that takes its operands for exact."""
    operands = {key: value for key, value in args.items() if isinstance(value, Ball)}
    return carried(
        lambda moved: (applied(name, **{**args, **moved}),),
        operands,
        kind,
        inputs=frozenset(),
        selectors=frozenset(),
        regrouped=False,
        has_answers=False,
        periodic=name == "tan",
    )[0]


def _arguments(call: Call, name: str) -> dict[str, Any]:
    """Those that the op has under the names of ATen's schema."""
    parameters, found = catalogue.ops()[name].parameters, {}
    for key, value in call.args.items():
        if (own := "x" if key in ("self", "input") else key) in parameters and value is not None:
            is_number = isinstance(value, (int, float)) and parameters[own].takes_tensors
            found[own] = call[key] if is_number or isinstance(value, Ball) else value
    return found


def _smooth(name: str, call: Call) -> Ball:
    args, wide = _arguments(call, name), dtypes.accumulator(call.dtype)
    args["x"] = args["x"].widened(_EXPONENT_ULPS * bounds.jitter(args["x"].value, wide))
    if name in catalogue.grammar().periodic:
        args["x"] = args["x"].gradient_undecided(args["x"].radius > _PERIODIC_RADIUS)
    result = applied(name, **args)
    # Triton has no tanh, so kernels form it as 2 * sigmoid(2 * x) - 1.
    return result.widened(composite.beside_one(wide)) if name == "tanh" else result


def _pointwise(name: str, call: Call) -> Ball:
    return at_corners(name, **_arguments(call, name))


def _elu(call: Call) -> Ball:
    if call.args["input_scale"] != 1:
        raise NoRule
    return _pointwise("elu", call) * call["scale"]


def _summed_in_float16(call: Call, loss: Ball, terms: int) -> Ball:
    """A kernel may overflow where its reference does, and that keeps the sum of these losses in float16."""
    is_mean = LOSS_REDUCTIONS[call.args["reduction"]] == "mean" and call.step.results[0].dtype == "float16"
    return loss.undecided(is_mean and (np.abs(loss.value) + loss.radius) * terms > FORMATS["float16"].max)


def _loss(name: str, call: Call) -> Ball:
    losses = at_corners(name, "pointwise", **_arguments(call, name) | {"reduction": "none"})
    reduction, axes = LOSS_REDUCTIONS[call.args["reduction"]], tuple(range(losses.ndim))
    loss = losses if reduction == "none" else losses.sum(axes) if reduction == "sum" else losses.mean(axes)
    return _summed_in_float16(call, loss, losses.size) if name == "mse_loss" else loss


def _nll_loss(call: Call) -> Ball:
    target = call.args["target"]
    loss = applied(
        "nll_loss",
        x=call["self"],
        target=Ball(target.value, target.dtype),
        weight=call.optional("weight"),
        ignore_index=call.args["ignore_index"],
        reduction=LOSS_REDUCTIONS[call.args["reduction"]],
    )
    # A label that hinges on a rounding may name any class.
    is_unsure = doubtful(target) if loss.shape == target.shape else doubtful(target).any()
    return _summed_in_float16(call, loss, target.size).undecided(is_unsure).gradient_undecided(is_unsure)


def masked(x: Ball, axes: tuple[int, ...]) -> Ball:
    """Logits, with minus infinity where the dtype's least number hides one. Rounding may overflow there."""
    least = _MASKED_IN_FLOAT16 if x.dtype == precision.working("float16") else -FORMATS[x.dtype].max / 2
    hidden = (x.value < least) & (x.value.max(axes, keepdims=True, initial=-np.inf) > least / 2)
    if not hidden.any():
        return x
    logits = x.select(~hidden, -np.inf)
    return Ball(logits.value, x.dtype, logits.error).derived((x, lambda g: g))


def _softmax(name: str, call: Call, of_nothing: float = np.nan) -> Ball:
    """`of_nothing` is what torch gives for a row that is all hidden. A reference may go on to replace it."""
    x, axes = masked(call["self"], call.axes()), call.axes()
    blind = (np.isneginf(x.value) & (np.asarray(x.radius) == 0)).all(axes, keepdims=True)
    x = x.gradient_undecided(blind).select(~blind, 0) if blind.any() else x
    result = applied(name, x=x.widened(composite.fast_exp(x.dtype)), dim=call.args["dim"])
    # The logarithm at a logit that the least number hides is about that number, or has overflowed.
    result = result.undecided(np.isneginf(result.value) & np.isfinite(call["self"].value))
    return result.select(~blind, of_nothing) if blind.any() else result


def _convolution(call: Call) -> Ball:
    args, rank = call.args, call.args["weight"].ndim - 2
    name = f"conv{'_transpose' if args['transposed'] else ''}{rank}d"
    given = _arguments(call, name)
    given |= {key: value * (rank // len(value)) for key, value in given.items() if type(value) is tuple}
    return applied(name, **given | {"x": precision.regrouped(given["x"])})


def _pool(name: str, rank: int, call: Call) -> Ball:
    given = {key: value for key, value in _arguments(call, name).items() if value != ()}
    for key in given.keys() & {"kernel_size", "stride", "padding", "dilation", "output_size"}:
        lengths = given[key] if type(given[key]) is tuple else (given[key],)
        given[key] = lengths * (rank // len(lengths))
    return at_corners(name, "chooses", **given) if "max" in name else applied(name, **given)


def _norm(name: str, call: Call) -> Ball:
    given = _arguments(call, name)
    if name == "group_norm":
        given["num_groups"] = call.args["group"]
    if name == "batch_norm":
        held = ("running_mean", "running_var", "weight", "bias")
        wide = dtypes.accumulator(call.dtype)
        given |= {key: precision.relabelled(given[key], wide) for key in held if key in given}
    return applied(name, **given)


def _of_exact_operands(name: str, call: Call) -> Ball:
    if not all(map(precision.is_exact, call.operands)):
        raise NoRule
    return applied(name, **_arguments(call, name) | {"dtype": None})


RULES: dict[str, Rule] = {
    **{name: partial(_smooth, name) for name in _SMOOTH.split()},
    **{name: partial(_pointwise, name) for name in _AT_CORNERS.split()},
    **{name: partial(_loss, name) for name in _LOSSES.split()},
    **{name: partial(_of_exact_operands, name) for name in ("prod", "cumprod")},
    **{f"native_{name}": partial(_norm, name) for name in ("layer_norm", "group_norm", "batch_norm")},
    **{
        pattern.format(rank): partial(_pool, name.format(rank), rank)
        for pattern, name in (
            ("avg_pool{}d", "avg_pool{}d"),
            ("_adaptive_avg_pool{}d", "adaptive_avg_pool{}d"),
            ("max_pool{}d_with_indices", "max_pool{}d"),
            ("adaptive_max_pool{}d", "adaptive_max_pool{}d"),
        )
        for rank in (2, 3)
    },
    "_fused_rms_norm": partial(_norm, "rms_norm"),
    "elu": _elu,
    "log_sigmoid_forward": partial(_pointwise, "logsigmoid"),
    "_softmax": partial(_softmax, "softmax"),
    "_safe_softmax": partial(_softmax, "softmax", of_nothing=0.0),
    "_log_softmax": partial(_softmax, "log_softmax"),
    **dict.fromkeys(("nll_loss_forward", "nll_loss2d_forward"), _nll_loss),
    "convolution": _convolution,
}
