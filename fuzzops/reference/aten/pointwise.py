"""The rules for arithmetic, kinks, comparisons and casts."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, RANGES, Array
from fuzzops.reference import bounds
from fuzzops.reference.aten import catalogued, precision
from fuzzops.reference.aten.call import Call, NoRule, Rule, as_float, doubtful
from fuzzops.reference.aten.precision import regrouped
from fuzzops.reference.aten.storages import merged, spread
from fuzzops.reference.ball import Ball

_MULTIPLIED_EXPONENTS = range(-4, 5)
_CAST_ULPS = 2
"""A kernel may round to the narrower dtype before its last steps, and not only after them."""


def _scaled(call: Call, name: str, factor: str) -> Ball:
    x = call.spread(name)
    return x if call.args.get(factor, 1) == 1 else x * call[factor]


def _add(call: Call, first: str = "self", second: str = "other", sign: int = 1) -> Ball:
    term = regrouped(_scaled(call, second, "alpha"))
    return regrouped(call.spread(first)) + (term if sign > 0 else -term)


def _mul(call: Call) -> Ball:
    if not any(operand.is_complex for operand in call.operands):
        return call.spread("self") * call.spread("other")
    if [operand.is_complex for operand in call.operands] != [True, True]:
        raise NoRule
    first, second = (spread(operand, call.shape) for operand in call.operands)
    return first * second


def distance(values: Array, low: Array, high: Array) -> Array:
    """To the farther end. An infinity that is certain has none."""
    ends = (np.where(end == values, 0, np.abs(end - values)) for end in (low, high))
    return np.asarray(np.nan_to_num(np.maximum(*ends), nan=np.inf, posinf=np.inf))


def _stepped(x: Ball, function: Callable[[Array], Array]) -> Ball:
    """A function that rises in jumps, and so has no gradient."""
    value = np.asarray(function(x.value))
    if x.error is None:
        return Ball(value, x.dtype)
    error = distance(value, function(x.value - x.radius), function(x.value + x.radius))
    return Ball(value, x.dtype, np.where(np.isfinite(x.radius), error, np.inf))


def _div(call: Call) -> Ball:
    quotient, mode = call.spread("self") / call.spread("other"), call.args.get("rounding_mode")
    if quotient.tracked and call.step.results[0].dtype == "float16":
        # Torch's backward divides the quotient once more, in float16, before it takes the upstream gradient.
        slope = np.abs(quotient.value / call["other"].value)
        quotient = quotient.gradient_undecided(slope > FORMATS["float16"].max)
    return _stepped(quotient, np.floor if mode == "floor" else np.trunc) if mode else quotient


def _round(call: Call) -> Ball:
    if call.args.get("decimals"):
        raise NoRule
    return _stepped(call["self"], np.rint)


def _pow(call: Call) -> Ball:
    base, exponent = call["self"], call.args["exponent"]
    if isinstance(exponent, Ball) or not exponent or exponent not in (*_MULTIPLIED_EXPONENTS, 0.5, -0.5):
        # A kernel may form it as exp(exponent * log(base)).
        return catalogued.at_corners("pow", x=base, other=regrouped(call["exponent"]))
    if abs(exponent) == 0.5:
        return catalogued.applied("sqrt" if exponent > 0 else "rsqrt", x=base)
    power = base
    for _ in range(abs(int(exponent)) - 1):
        power = power * base
    return power if exponent > 0 else base.constant(1) / power


def larger(a: Ball, b: Ball) -> Ball:
    """Where either may be the larger, any share of the gradient is right."""
    value = np.maximum(a.value, b.value)
    low, high = (np.maximum(a.value + side * a.radius, b.value + side * b.radius) for side in (-1, 1))
    reach = a.radius + b.radius
    is_first, is_close = np.asarray(a.value >= b.value), ~(np.abs(a.value - b.value) > reach)

    def share(g: Ball, is_own: Array) -> Ball:
        own = g.select(is_own, 0)
        return own.widened(np.where(is_close, np.abs(g.value) + g.radius, 0)) if is_close.any() else own

    error = np.where(np.isfinite(reach), distance(value, low, high), np.inf) if np.any(reach) else None
    return Ball(value, a.dtype, error).derived(
        (a, lambda g: share(g, is_first)), (b, lambda g: share(g, ~is_first))
    )


def absolute(x: Ball) -> Ball:
    return larger(x, -x)


def _clamp(call: Call, low: str = "min", high: str = "max") -> Ball:
    x = call.spread("self")
    if call.args.get(low) is not None:
        x = larger(x, call.spread(low))
    return x if call.args.get(high) is None else -larger(-x, -call.spread(high))


def _compared(call: Call) -> Ball:
    a, b = call["self"], call["other"]
    reach = a.radius + b.radius
    return call.recorded().undecided(~(np.abs(a.value - b.value) > reach) & (np.asarray(reach) != 0))


def _classified(call: Call) -> Ball:
    """Whether it is a NaN or an infinity."""
    return call.recorded().undecided(~np.isfinite(call["self"].radius))


def _unrounded(call: Call, name: str) -> Ball:
    """An operand that is only passed on."""
    x = call.args[name]
    if isinstance(x, Ball):
        return spread(x if x.is_float else call[name], call.shape)
    # It is stored in the tensor's own dtype, in a kernel too.
    value, dtype = np.array(x, np.float64), precision.working(call.step.results[0].dtype)
    return Ball(value, dtype, bounds.representation(value, dtype)) if dtype in FORMATS else call[name]


def _where(call: Call, condition: str, first: str, second: str) -> Ball:
    flags, a, b = call.args[condition], _unrounded(call, first), _unrounded(call, second)
    where = np.broadcast_to(flags.value, call.shape)
    if not (either := doubtful(flags)).any():
        return merged(a, where, b)
    gap = np.nan_to_num(np.abs(a.value - b.value) + a.radius + b.radius, nan=np.inf, posinf=np.inf)
    return merged(a.gradient_undecided(either), where, b.gradient_undecided(either)).widened(
        np.where(either, gap, 0)
    )


def _nan_to_num(call: Call) -> Ball:
    """An element without a bound may or may not be replaced."""
    x = result = call["self"]
    largest = FORMATS[call.step.results[0].dtype].max if call.args["self"].is_float else 0
    kinds = ("nan", np.isnan, 0.0), ("posinf", np.isposinf, largest), ("neginf", np.isneginf, -largest)
    for name, is_kind, default in kinds:
        given = call.args[name]
        result = call.number(default if given is None else given).select(is_kind(x.value), result)
    return result.undecided(~np.isfinite(x.radius))


def to_float8(x: Ball, dtype: str) -> Ball:
    """Past the largest number, some hardware saturates and some gives NaN."""
    largest = FORMATS[dtype].max
    rounded = _stepped(
        x, lambda values: dtypes.wide(dtypes.convert(np.clip(values, -largest, largest), dtype))
    )
    return rounded.undecided(~np.isfinite(dtypes.convert(x.value, dtype)))


def cast(x: Ball, source: str, dtype: str) -> Ball:
    """`source` is the dtype in which the reference holds `x`."""
    if source == dtype:
        return x
    if x.is_complex or dtype in dtypes.COMPLEX:
        raise NoRule
    if dtype == "bool":
        return Ball(x.value != 0, dtype).undecided((np.abs(x.value) <= x.radius) & doubtful(x))
    if dtype in RANGES:
        # C++ leaves the conversion of a float undefined where the integer does not fit.
        whole, (low, high) = _stepped(as_float(x, "float64"), np.trunc), RANGES[dtype]
        return whole.undecided(~((low <= whole.value) & (whole.value <= high)))
    if dtype in dtypes.FLOAT8:
        rounded = to_float8(as_float(x, x.dtype if x.is_float else "float32"), dtype)
        # Autograd rounds the gradient to float8 here, which a fused backward has no reason to do.
        return rounded.derived((x, lambda g: g.undecided(True)))
    narrow = as_float(x, precision.coarsest([x.dtype, precision.working(dtype)]))
    if not x.is_float or FORMATS[dtype].eps <= FORMATS[source].eps:
        return narrow
    # It is rounded even if its ball has that dtype already.
    own = bounds.representation(x.value, dtype)
    if x.error is None:
        return narrow if own is None else Ball(x.value, narrow.dtype, own).derived((narrow, lambda g: g))
    ulps = 1 if narrow is x else _CAST_ULPS
    return narrow.widened(ulps * bounds.jitter(x.value, dtype))


def _copied(call: Call, name: str) -> Ball:
    if not isinstance(x := call.args[name], Ball):
        return spread(_unrounded(call, name), call.shape)
    return spread(cast(x, call.step.args[name].dtype, call.step.results[0].dtype), call.shape)


def _as_complex(call: Call) -> Ball:
    """Complex numbers have no half precision, so the pairs take those roundings beforehand."""
    pairs = call.args["self"]
    value = pairs.value[..., 0] + 1j * pairs.value[..., 1]
    error = np.broadcast_to(pairs.radius, pairs.shape).sum(-1) + bounds.close(value, pairs.dtype)

    def pullback(g: Ball) -> Ball:
        return _as_pairs(g.widened(bounds.close(g.value, pairs.dtype)), pairs.dtype)

    return Ball(value, call.step.results[0].dtype, error).derived((pairs, pullback))


def _as_pairs(z: Ball, dtype: str) -> Ball:
    def pullback(g: Ball) -> Ball:
        return Ball(
            g.value[..., 0] + 1j * g.value[..., 1], z.dtype, np.broadcast_to(g.radius, g.shape).sum(-1)
        )

    error = np.broadcast_to(z.radius, z.shape)[..., None]
    return Ball(np.stack([z.value.real, z.value.imag], -1), dtype, error).derived((z, pullback))


def _polar(call: Call) -> Ball:
    size, angle = call.spread("abs"), call.spread("angle")
    # Torch leaves it undefined for a negative size, and its backward takes the direction from the result.
    size = size.gradient_undecided(size.value <= size.radius)
    real, imaginary = (size * catalogued.applied(name, x=angle) for name in ("cos", "sin"))
    z = Ball(real.value + 1j * imaginary.value, call.step.results[0].dtype, real.radius + imaginary.radius)
    return z.derived(
        (real, lambda g: Ball(g.value.real, real.dtype, g.radius + bounds.close(g.value, real.dtype))),
        (imaginary, lambda g: Ball(g.value.imag, real.dtype, g.radius + bounds.close(g.value, real.dtype))),
    )


RULES: dict[str, Rule] = {
    "add": _add,
    "sub": partial(_add, sign=-1),
    "rsub": partial(_add, first="other", second="self", sign=-1),
    "mul": _mul,
    "div": _div,
    "neg": lambda call: -call["self"],
    "pow": _pow,
    "addcmul": lambda call: (
        regrouped(call.spread("self")) + _scaled(call, "tensor1", "value") * call.spread("tensor2")
    ),
    "addcdiv": lambda call: (
        regrouped(call.spread("self")) + _scaled(call, "tensor1", "value") / call.spread("tensor2")
    ),
    "abs": lambda call: absolute(call["self"]),
    "relu": lambda call: larger(call["self"], call.number(0)),
    "maximum": partial(_clamp, low="other"),
    "minimum": partial(_clamp, high="other"),
    **dict.fromkeys(("clamp", "clamp_min", "clamp_max"), _clamp),
    "hardtanh": partial(_clamp, low="min_val", high="max_val"),
    "round": _round,
    **{
        f.__name__: lambda call, f=f: _stepped(call["self"], f)
        for f in (np.floor, np.ceil, np.trunc, np.sign)
    },
    **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge"), _compared),
    **dict.fromkeys(("isnan", "isinf", "isposinf", "isneginf"), _classified),
    "where": partial(_where, condition="condition", first="self", second="other"),
    "masked_fill": partial(_where, condition="mask", first="value", second="self"),
    "nan_to_num": _nan_to_num,
    **dict.fromkeys(("_to_copy", "clone"), partial(_copied, name="self")),
    "copy": partial(_copied, name="src"),
    "fill": partial(_copied, name="value"),
    "view_as_complex": _as_complex,
    "view_as_real": lambda call: _as_pairs(call.args["self"], call.step.results[0].dtype),
    "polar": _polar,
}
