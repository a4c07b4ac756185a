"""The calls that a benchmark config stands for.

A config names a script of Paddle's tool and not a function. The script may have several members, may
make some of the tensors itself, and passes on only the parameters that its function has.
"""

from collections.abc import Callable, Iterator
from typing import Any

from fuzzops.workloads import apis
from fuzzops.workloads.configs import Config
from fuzzops.workloads.plan import Plan, Unmapped
from fuzzops.workloads.traced import Blank, Traced

Parameters = dict[str, Any]

FAMILIES = {
    "activation": "relu sigmoid tanh exp log sqrt square abs sin cos sinh",
    "elementwise": "add subtract multiply divide maximum minimum pow",
    "reduce": "sum mean max min",
    "compare": "equal not_equal less_than less_equal greater_than greater_equal",
    "logical": "logical_and logical_or logical_xor",
    **dict.fromkeys(("arg", "arg_min_max"), "argmax argmin"),
    **dict.fromkeys(("is", "isfinite_nan_inf", "isfinite_nan_inf_v2"), "isfinite isnan isinf"),
}
_MODES = ("nearest", "linear", "bilinear", "trilinear", "bicubic", "area")
_RENAMED = {
    **dict.fromkeys(("pad1d", "pad2d", "pad3d"), "pad"),
    **{f"{prefix}_{mode}": "interpolate" for prefix in ("interp", "interpolate") for mode in _MODES},
    **{f"conv_transpose{rank}d": f"conv{rank}d_transpose" for rank in (1, 2, 3)},
    **dict.fromkeys(("depthwise_conv2d_transpose", "depthwise_conv_transpose2d"), "conv2d_transpose"),
    "depthwise_conv2d": "conv2d",
    "where_index": "nonzero",
    "fill_constant": "full",
    "determinant": "det",
    "kldiv_loss": "kl_div",
    "api_logsumexp": "logsumexp",
    "elementwise_pow": "pow",
    "elementwise_sub": "subtract",
    "elementwise_sum": "add_n",
    "p_norm": "norm",
    "top_k": "topk",
    "set_value": "assign",
}


def _aligned(given: Parameters) -> Parameters:
    """`axis` is the axis of x at which those of y begin."""
    x, y, axis = given["x"], given["y"], given.get("axis", -1)
    if axis < 0 or x.ndim == y.ndim:
        return {}
    name, short = ("y", y) if y.ndim < x.ndim else ("x", x)
    return {name: short.reshaped(*short.shape, *[1] * (abs(x.ndim - y.ndim) - axis))}


def _per_channel(*names: str) -> Callable[[Parameters], Parameters]:
    def made(given: Parameters) -> Parameters:
        x = given["x"]
        channels = x.shape[-1 if given.get("data_format", "NCHW").endswith("C") else 1]
        return {name: given.get(name) or x.reshaped(channels) for name in names}

    return made


def _last_axis(given: Parameters) -> Parameters:
    x = given["x"]
    shape = given.get("normalized_shape") or x.shape[given.get("begin_norm_axis", -1) :]
    return {"normalized_shape": shape} | {n: given.get(n) or x.reshaped(*shape) for n in ("weight", "bias")}


def _all_axes(given: Parameters) -> Parameters:
    """A shorter shape leaves the leading axes as they are."""
    return {"shape": [*given["x"].shape[: max(given["x"].ndim - len(given["shape"]), 0)], *given["shape"]]}


_COMPLETIONS: dict[str, Callable[[Parameters], Parameters]] = {
    **dict.fromkeys(FAMILIES["elementwise"].split(), _aligned),
    "batch_norm": _per_channel("running_mean", "running_var", "weight", "bias"),
    "instance_norm": _per_channel("weight", "bias"),
    "group_norm": _per_channel("weight", "bias"),
    "layer_norm": _last_axis,
    "expand": _all_axes,
    "interpolate": lambda given: {"scale_factor": None} if given.get("size") else {},
}


def _mapped(name: str, config: Config) -> Plan:
    api, given = apis.find(name), dict(config.parameters)
    if "x" not in given and "input" in given and "input" not in api.defaults:
        given["x"] = given.pop("input")
    if (mode := given.get("interp_mode") or config.op.rpartition("_")[2]) in _MODES:
        given.setdefault("mode", mode)
    if complete := _COMPLETIONS.get(name.rpartition(".")[2]):
        try:
            given |= complete(given)
        except (TypeError, LookupError, AttributeError, ArithmeticError):
            raise Unmapped(f"{name} is given arguments that do not fit") from None
    # A parameter under its own name wins over one under a synonym.
    ordered = sorted(given, key=lambda key: key in api.defaults)
    for key in (key for key in ordered if isinstance(given[key], Blank) and not api.own_name(key)):
        raise Unmapped(f"the argument {key[:40]} of {name} is not covered")
    return apis.mapped(Traced(name, (), {key: given[key] for key in ordered if api.own_name(key)}))


def calls(config: Config) -> Iterator[tuple[str, Plan | Unmapped]]:
    """Each with the name of Paddle's function."""
    op = config.api.rpartition(".")[2] or config.op
    for short in FAMILIES.get(op, "").split() or [_RENAMED.get(op, op)]:
        name = apis.full_name(short) or f"paddle.{short}"
        try:
            yield name, _mapped(name, config)
        except Unmapped as reason:
            yield name, reason
