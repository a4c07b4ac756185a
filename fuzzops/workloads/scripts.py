"""What the scripts of Paddle's benchmark do with a config before they call a function.

A script may stand for several functions, rename parameters, make tensors, or fix arguments. What it fixes is
a default here: a value that the config states is always used.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from fuzzops.core import dtypes
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import F, each_axis
from fuzzops.workloads.operator_names import function_name
from fuzzops.workloads.plan import demand

Parameters = dict[str, Any]


@dataclass(frozen=True)
class BenchmarkScript:
    functions: str
    """Their names, with spaces between. Of `first|second`, the first that fits the config is meant."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    prepare: Callable[[Parameters], None] | None = None
    """Adds what the script makes, and removes the parameters that went into it."""


def _align(given: Parameters) -> None:
    """`axis` is the axis of the longer operand at which those of the shorter begin."""
    if (axis := given.pop("axis", -1)) in (-1, None):
        return
    spare = abs(given["x"].ndim - given["y"].ndim)
    demand(0 <= axis <= spare, "the parameter axis leaves no room for the shorter operand")
    if name := spare and ("y" if given["y"].ndim < given["x"].ndim else "x"):
        given[name] = given[name].reshaped(*given[name].shape, *[1] * (spare - axis))


def _align_by_lengths(given: Parameters) -> None:
    """Without an axis, each length of a shorter y goes to the next axis of x that has that length."""
    x, y = given["x"], given["y"]
    if "axis" not in given and y.ndim < x.ndim and y.size > 1:
        pending, shape = list(y.shape), list[int]()
        for length in x.shape:
            if pending and pending[0] == length:
                shape.append(pending.pop(0))
            elif shape:
                shape.append(1)
        if not pending:
            given["y"] = y.reshaped(*shape)
    _align(given)


def _channels(given: Parameters) -> int:
    return int(given["x"].shape[-1 if given.get("data_format", "NCHW").endswith("C") else 1])


def _group_norm(given: Parameters) -> None:
    for name in ("weight", "bias"):
        given.setdefault(name, given["x"].reshaped(_channels(given)))


def _switch(given: Parameters, name: str, default: bool | None = None) -> bool:
    value = given.pop(name, default)
    demand(type(value) is bool, f"the parameter {name} must be True or False")
    return bool(value)


def _batch_norm(given: Parameters) -> None:
    if "is_test" in given:
        demand("training" not in given, "the parameters is_test and training are both given")
        given["training"] = not _switch(given, "is_test")
        # Beside is_test, False only means that the global statistics are not forced.
        given["use_global_stats"] = _switch(given, "use_global_stats", False) or None
    if "running_mean" not in given:
        dtype = "float32" if given["x"].dtype in dtypes.HALVES else given["x"].dtype
        for name in ("running_mean", "running_var", "weight", "bias"):
            given.setdefault(name, Blank((_channels(given),), dtype))


def _training_batch_norm(given: Parameters) -> None:
    _batch_norm(given)
    given.setdefault("training", True)


def _layer_norm(given: Parameters) -> None:
    """It normalises all axes but the first. Only the layer with `begin_norm_axis` has weights by default."""
    x, is_layer = given["x"], "begin_norm_axis" in given
    if "normalized_shape" not in given:
        given["normalized_shape"] = x.shape[given.pop("begin_norm_axis", 1) :]
    for name, switch in (("weight", "scale"), ("bias", "shift")):
        if name not in given and _switch(given, switch, is_layer):
            given[name] = x.reshaped(*each_axis(given["normalized_shape"], 1))


def _expand(given: Parameters) -> None:
    """The shape may leave out the batch."""
    if "shape" in given and given["x"].ndim == len(given["shape"]) + 1:
        given["shape"] = [given["x"].shape[0], *given["shape"]]


def _interpolate(mode: str, given: Parameters) -> None:
    for name in ("interp_mode", "mode"):
        demand(given.pop(name, mode) == mode, f"the parameter {name} contradicts the op, which is {mode}")
    given["mode"] = mode
    if given.get("size"):
        # Paddle's docs give the size precedence.
        given["scale_factor"] = None
    if mode in ("nearest", "area"):
        # These have no corners to align, and their scripts do not pass it on.
        _switch(given, "align_corners", False)


def _add_weight(is_transposed: bool, given: Parameters) -> None:
    if "weight" not in given and "filter_size" in given:
        x, groups = given["x"], given.get("groups") or 1
        filters, channels = given.pop("num_filters"), _channels(given)
        demand(not filters % groups, "the parameter num_filters is no multiple of groups")
        matrix = (channels, filters // groups) if is_transposed else (filters, channels // groups)
        window = each_axis(given.pop("filter_size"), x.ndim - 2)
        given["weight"] = x.reshaped(*matrix, *window)


def _set_value(given: Parameters) -> None:
    """The subscripts and the number are the script's own."""
    demand("item" not in given, "the parameter item of set_value is not covered")
    if _switch(given, "is_tensor_value"):
        given["item"] = (slice(None), slice(10, 500, 2))
    else:
        given["item"] = (slice(None), slice(0, 20), slice(None, None, 2))
        given.setdefault("value", 10000)


def _pool(kind: str, given: Parameters) -> None:
    demand(
        given.pop("pool_type", kind) == kind, f"the parameter pool_type contradicts the op, which is {kind}"
    )
    if kind == "avg" and "count_include_pad" in given and "exclusive" not in given:
        given["exclusive"] = not _switch(given, "count_include_pad")


def _add_boxes(given: Parameters) -> None:
    """The script has three of its own."""
    if "boxes" not in given:
        given |= {"boxes": given["x"].reshaped(3, 4), "boxes_num": Blank(given["x"].shape[:1], "int32")}


def _sequence_mask(given: Parameters) -> None:
    """The script fills a tensor with 3."""
    if isinstance(given.get("maxlen"), Blank):
        given["maxlen"] = 3


def _add_gradient(given: Parameters) -> None:
    given.setdefault("grad", given["param"])


def _recurrent(given: Parameters) -> None:
    """The script reads the length off the inputs."""
    if given.get("sequence_length") in given["inputs"].shape[:2]:
        del given["sequence_length"]


def _cholesky(given: Parameters) -> None:
    """It factors the product of x and its transpose."""
    x = given["x"]
    if x.shape[-1] != x.shape[-2]:
        given["x"] = x.reshaped(*x.shape[:-1], x.shape[-2])


FAMILIES = {
    "activation": BenchmarkScript("relu sigmoid tanh exp log sqrt square abs sin cos sinh"),
    "elementwise": BenchmarkScript(
        "add subtract multiply divide maximum minimum pow", prepare=_align_by_lengths
    ),
    "reduce": BenchmarkScript("sum mean max min"),
    "reduce_all_any": BenchmarkScript("all any"),
    "compare": BenchmarkScript("equal not_equal less_than less_equal greater_than greater_equal"),
    "segment_pool": BenchmarkScript("segment_sum segment_mean segment_max segment_min"),
    "logical": BenchmarkScript("logical_and logical_or logical_xor"),
    "bitwise": BenchmarkScript("bitwise_and bitwise_or bitwise_xor"),
    **dict.fromkeys(("arg", "arg_min_max"), BenchmarkScript("argmax argmin")),
    **dict.fromkeys(
        ("is", "isfinite_nan_inf", "isfinite_nan_inf_v2"), BenchmarkScript("isfinite isnan isinf")
    ),
}
_MODES = ("nearest", "linear", "bilinear", "trilinear", "bicubic", "area")
_LOSSES = ("binary_cross_entropy", "binary_cross_entropy_with_logits", "cross_entropy", "nll_loss")
_BINARY = """add subtract multiply divide floor_divide remainder mod floor_mod pow maximum minimum fmax fmin
    heaviside equal not_equal less_than less_equal greater_than greater_equal"""
_RANKS = (1, 2, 3)
_WINDOW = {"pool_size": "kernel_size", "pool_stride": "stride", "pool_padding": "padding"}
_BATCH_NORM = BenchmarkScript("batch_norm", prepare=_batch_norm)
_SCRIPTS = {
    **FAMILIES,
    **{op: BenchmarkScript(op, prepare=_align) for op in _BINARY.split()},
    **{
        f"{kind}_pool{rank}d": BenchmarkScript(f"{kind}_pool{rank}d", _WINDOW, prepare=partial(_pool, kind))
        for kind in ("avg", "max")
        for rank in _RANKS
    },
    **{
        f"conv{rank}d": BenchmarkScript(f"conv{rank}d", prepare=partial(_add_weight, False))
        for rank in _RANKS
    },
    **{op: BenchmarkScript(op, defaults={"reduction": "none"}) for op in _LOSSES},
    **{
        f"{prefix}_{mode}": BenchmarkScript("interpolate", prepare=partial(_interpolate, mode))
        for prefix in ("interp", "interpolate")
        for mode in _MODES
    },
    **{
        f"conv{rank}d_transpose": BenchmarkScript(
            f"conv{rank}d_transpose", prepare=partial(_add_weight, True)
        )
        for rank in _RANKS
    },
    **{
        op: BenchmarkScript(op, prepare=_add_gradient)
        for op in ("sgd", "adam", "adamax", "adagrad", "adadelta")
    },
    "adamw": BenchmarkScript("adamw", {"weight_decay": "coeff"}, {"with_decay": True}, _add_gradient),
    "momentum": BenchmarkScript("momentum", {"momentum": "mu"}, prepare=_add_gradient),
    "rmsprop": BenchmarkScript("rmsprop", {"rho": "decay"}, prepare=_add_gradient),
    **{
        op: BenchmarkScript(op, {"inital_states": "initial_states"}, prepare=_recurrent)
        for op in ("lstm", "gru", "simple_rnn")
    },
    "batch_norm": _BATCH_NORM,
    # On one device there is nothing to synchronise. The layer trains unless it is told otherwise.
    "sync_batch_norm": replace(_BATCH_NORM, prepare=_training_batch_norm),
    "batch_norm_relu": BenchmarkScript("batch_norm_act", {"act": "act_type"}, prepare=_batch_norm),
    "bincount": BenchmarkScript("bincount", {"w": "weights"}),
    "cholesky": BenchmarkScript("cholesky", prepare=_cholesky),
    "clip_by_norm": BenchmarkScript("clip_by_norm", defaults={"max_norm": 2.0}),
    "expand": BenchmarkScript("expand", prepare=_expand),
    "group_norm": BenchmarkScript("group_norm", prepare=_group_norm),
    "interpolate": BenchmarkScript("interpolate", {"interp_mode": "mode"}),
    "layer_norm": BenchmarkScript("layer_norm", prepare=_layer_norm),
    "leaky_relu": BenchmarkScript("leaky_relu", {"alpha": "negative_slope"}),
    "pad1d": BenchmarkScript(f"{F}pad"),
    "pad2d": BenchmarkScript(f"{F}pad|pad2d"),
    "pad3d": BenchmarkScript(f"{F}pad", {"paddings": "pad", "pad_value": "value"}),
    "psroi_pool": BenchmarkScript("psroi_pool", prepare=_add_boxes),
    "sequence_mask": BenchmarkScript("sequence_mask", prepare=_sequence_mask),
    "logsumexp": BenchmarkScript("logsumexp", defaults={"axis": 1}),
    "remainder": BenchmarkScript("remainder", prepare=_align_by_lengths),
    "shard_index": BenchmarkScript(
        "shard_index", defaults={"index_num": 100_000, "nshards": 100, "shard_id": 0}
    ),
    "p_norm": BenchmarkScript("norm", {"porder": "p"}),
    "set_value": BenchmarkScript("Tensor.__setitem__", prepare=_set_value),
}


def script_for(op: str) -> BenchmarkScript:
    """Most scripts hand the parameters to the function of their own name."""
    name = op if op in _SCRIPTS else function_name(op)
    return _SCRIPTS.get(name) or BenchmarkScript(name)
