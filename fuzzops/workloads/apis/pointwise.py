"""Paddle's functions and operators that treat each element alone."""

from typing import Any

from fuzzops.workloads.apis.api import Api, F, alike, api, channels_first, like
from fuzzops.workloads.plan import Plan, demand, plan

_UNARY = """abs neg square sign signbit floor ceil trunc frac sqrt rsqrt reciprocal exp expm1 log
    log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh rad2deg deg2rad erf erfinv
    lgamma digamma sinc i0 i0e i1 i1e isnan isinf isfinite isposinf isneginf logical_not bitwise_not
    negative:neg bitwise_invert:bitwise_not sigmoid real imag conj angle as_real:view_as_real
    view_as_real as_complex:view_as_complex view_as_complex frexp isreal"""
_BINARY = """multiply:mul floor_divide remainder mod:remainder floor_mod:remainder pow maximum minimum fmax
    fmin atan2 hypot logaddexp copysign nextafter heaviside ldexp gcd lcm logical_and logical_or logical_xor
    bitwise_and bitwise_or bitwise_xor equal:eq not_equal:ne less_than:lt less:lt less_equal:le
    greater_than:gt greater_equal:ge equal_all:equal gammainc:igamma gammaincc:igammac"""
_ACTIVATIONS = """relu relu6 silu mish softsign tanhshrink hardswish sigmoid tanh log_sigmoid:logsigmoid"""
_REFLECTED = """add sub mul truediv:div div floordiv:floor_divide mod:remainder pow and:bitwise_and
    or:bitwise_or xor:bitwise_xor lshift:bitwise_left_shift rshift:bitwise_right_shift"""


def _operators() -> dict[str, Api]:
    found = alike("__neg__:neg __abs__:abs __invert__:bitwise_not", "x", "Tensor.")
    found |= alike("__eq__:eq __ne__:ne __lt__:lt __le__:le __gt__:gt __ge__:ge", "x y:other", "Tensor.")
    for name, _, op in (word.partition(":") for word in _REFLECTED.split()):
        found[f"Tensor.__{name}__"] = like(op or name, "x y:other")
        found[f"Tensor.__r{name}__"] = like(op or name, "x:other y:x")
    return found


def _gelu(x: Any, approximate: Any = "none") -> Plan:
    demand(approximate in (True, False, None, "tanh", "none"), "gelu is not covered with another approximate")
    return plan("gelu", x=x, approximate="tanh" if approximate in (True, "tanh") else "none")


def _prelu(x: Any, weight: Any, data_format: str = "NCHW") -> Plan:
    image, probe = channels_first(x, data_format, "as channels-last")
    return plan("prelu", probe, x=image, weight=weight)


def _right_shift(x: Any, y: Any, is_arithmetic: Any = True) -> Plan:
    return plan("bitwise_right_shift", x=x, other=y, logical=not is_arithmetic)


def _scale(x: Any, scale: Any = 1, bias: Any = 0, bias_after_scale: Any = True, act: Any = None) -> Plan:
    demand(act is None, "scale is not covered with an activation")
    if "int" in x.dtype:
        scale, bias = (int(number) if float(number).is_integer() else number for number in (scale, bias))
    return plan("scale", x=x, scale=scale, bias=bias, bias_after_scale=bias_after_scale)


APIS = {
    **alike(_UNARY, "x"),
    **alike(_BINARY, "x y:other"),
    **alike(_ACTIVATIONS, "x", F),
    **alike("add subtract:sub", "x y:other * alpha=1"),
    **alike("isclose allclose", "x y:other rtol=1e-5 atol=1e-8 equal_nan=False"),
    **alike("elu celu", "x alpha=1.0", F),
    **alike("softshrink hardshrink", "x threshold:lambd=0.5", F),
    **_operators(),
    "divide": like("div", "x y:other * rounding_mode=None"),
    "bitwise_left_shift": like("bitwise_left_shift", "x y:other is_arithmetic:=True"),
    "bitwise_right_shift": api(_right_shift),
    "gammaln": like("lgamma", "x", "as paddle.gammaln"),
    "multigammaln": like("mvlgamma", "x p"),
    "polygamma": like("polygamma", "x n"),
    "polar": like("polar", "abs:x angle"),
    "sgn": api(lambda x: plan("sgn" if x.dtype.startswith("complex") else "sign", x=x)),
    "round": like("round", "x decimals=0"),
    "logit": like("logit", "x eps=None"),
    "nan_to_num": like("nan_to_num", "x nan=0.0 posinf=None neginf=None"),
    "clip": like("clamp", "x min=None max=None"),
    "lerp": like("lerp", "x y:end weight"),
    "complex": like("complex", "real:x imag"),
    "scale": api(_scale),
    "increment": api(lambda x, value=1.0: _scale(x, bias=value)),
    "compat.equal": like("equal", "input:x other", "as paddle.compat.equal"),
    "add_n": like("add_n", "inputs"),
    "where": like("where", "condition x y:other"),
    "masked_fill": like("masked_fill", "x mask value"),
    f"{F}swish": like("silu", "x", "as F.swish"),
    f"{F}leaky_relu": like("leaky_relu", "x negative_slope=0.01"),
    f"{F}selu": like("selu", "x scale:=1.0507009873554805 alpha:=1.6732632423543772"),
    f"{F}hardsigmoid": like("hardsigmoid", "x slope:=0.1666667 offset:=0.5"),
    f"{F}hardtanh": like("hardtanh", "x min:min_val=-1.0 max:max_val=1.0"),
    f"{F}thresholded_relu": like("threshold", "x threshold=1.0 value=0.0"),
    f"{F}softplus": like("softplus", "x beta=1.0 threshold=20.0"),
    f"{F}glu": like("glu", "x axis:dim=-1"),
    f"{F}gelu": api(_gelu),
    f"{F}prelu": api(_prelu),
}
