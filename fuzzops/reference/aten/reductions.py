"""The rules for sums, norms and products of matrices. A kernel may add their terms in any order."""

import math
from functools import partial

import numpy as np

from fuzzops.core import dtypes
from fuzzops.reference import bounds
from fuzzops.reference.aten import catalogued, choices
from fuzzops.reference.aten.call import Call, NoRule, Rule
from fuzzops.reference.aten.pointwise import absolute
from fuzzops.reference.aten.precision import regrouped
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite, reductions
from fuzzops.reference.tracing import functions


def _terms(call: Call) -> Ball:
    return regrouped(call["self"], dtypes.accumulator(call.dtype))


def _spread(name: str, call: Call, with_mean: bool = False) -> tuple[Ball, ...]:
    x, correction = call["self"], call.args.get("correction")
    spread = catalogued.applied(
        name, x=x, dim=call.axes() or None, correction=1 if correction is None else correction
    )
    return (spread, x.mean(call.axes())) if with_mean else (spread,)


def _norm(call: Call) -> Ball:
    x, order = call["self"], call.args.get("ord", call.args.get("p"))
    if order in (None, 2):
        return catalogued.applied("sqrt", x=(x * x).sum(call.axes()))
    if order == 1:
        return absolute(_terms(call)).sum(call.axes())
    if order == math.inf:
        return choices.largest(absolute(x), call.axes())
    raise NoRule


def _logsumexp(call: Call) -> Ball:
    axes = call.axes()
    x = regrouped(catalogued.masked(call["self"], axes)).widened(composite.fast_exp(call.dtype))
    largest = x.value.max(axes, keepdims=True, initial=-np.inf)
    shift = Ball(np.where(np.isfinite(largest), largest, 0), x.dtype)
    result = (x - shift).exp().sum(axes).log() + shift
    # The result moves no further than a logit does, however much that changes its exponential.
    most = x.radius.max(axes, keepdims=True, initial=0) + reductions.log_summed(
        result.value, x.count(axes), x.dtype
    )
    return Ball(result.value, x.dtype, np.minimum(result.radius, most)).derived((result, lambda g: g))


def _product(call: Call, first: str = "self", second: str = "") -> Ball:
    """A kernel may scale an operand where the reference scales the product."""
    second = second or next(name for name in ("mat2", "vec", "tensor") if name in call.args)
    a, b = call[first], call[second]
    return functions.matmul(regrouped(a), b) if a.size <= b.size else functions.matmul(a, regrouped(b))


def _added_product(call: Call, first: str, second: str) -> Ball:
    product = _product(call, first, second)
    product = product if call.args["alpha"] == 1 else product * call["alpha"]
    if not call.args["beta"]:
        return product
    start = call.spread("self") if call.args["beta"] == 1 else call.spread("self") * call["beta"]
    # The accumulator may start from it.
    return product + start.widened(bounds.carried_term(start.value, call.args[first].shape[-1], call.dtype))


RULES: dict[str, Rule] = {
    "sum": lambda call: _terms(call).sum(call.axes()),
    "mean": lambda call: call["self"].mean(call.axes()),
    "cumsum": lambda call: functions.FUNCTIONS[np.cumsum](_terms(call), *call.axes()),
    **{name: partial(_spread, name) for name in ("var", "std")},
    **{f"{name}_mean": partial(_spread, name, with_mean=True) for name in ("var", "std")},
    **dict.fromkeys(("linalg_vector_norm", "norm"), _norm),
    "logsumexp": _logsumexp,
    **dict.fromkeys(("mm", "bmm", "mv", "dot"), _product),
    "addmm": partial(_added_product, first="mat1", second="mat2"),
    "baddbmm": partial(_added_product, first="batch1", second="batch2"),
    "addmv": partial(_added_product, first="mat", second="vec"),
}
