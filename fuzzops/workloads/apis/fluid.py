"""The functions of Paddle 1, and bare kernels, where they differ from today's function of that name.

Configs that were dumped from older models still have their names and parameters.
"""

import math
from functools import partial
from typing import Any

from fuzzops.workloads.api_call import Blank, blank
from fuzzops.workloads.apis import images, indexing, networks, shapes
from fuzzops.workloads.apis.api import (
    FLUID,
    KERNELS,
    Api,
    F,
    api,
    axes_or_all,
    channels_first,
    each_axis,
    like,
)
from fuzzops.workloads.plan import Plan, demand, plan

_TODAY = images.APIS | indexing.APIS | networks.APIS | shapes.APIS


def _today(name: str, **given: Any) -> Plan:
    return _TODAY[name].build(**{**_TODAY[name].defaults, **given})


def _pool(
    rank: int,
    input: Any,
    pool_size: Any = -1,
    pool_type: str = "max",
    pool_stride: Any = 1,
    pool_padding: Any = 0,
    global_pooling: Any = False,
    *,
    ceil_mode: Any = False,
    exclusive: Any = True,
    data_format: Any = None,
) -> Plan:
    if global_pooling:
        pool_size, pool_stride, pool_padding = channels_first(input, data_format)[0].shape[2:], 1, 0
    window = {
        "kernel_size": pool_size,
        "stride": pool_stride,
        "padding": pool_padding,
        "ceil_mode": ceil_mode,
    }
    return _today(
        f"{F}{pool_type}_pool{rank}d", x=input, exclusive=exclusive, data_format=data_format, **window
    )


def _adaptive_pool(
    rank: int, input: Any, pool_size: Any, pool_type: str = "max", require_index: Any = False
) -> Plan:
    indices = {"return_mask": True} if require_index else {}
    return _today(f"{F}adaptive_{pool_type}_pool{rank}d", x=input, output_size=pool_size, **indices)


def _resize(
    mode: str,
    input: Any,
    out_shape: Any = None,
    scale: Any = None,
    *,
    align_corners: Any = True,
    align_mode: Any = 1,
    data_format: Any = None,
) -> Plan:
    demand(mode != "nearest" or not align_corners, "nearest is not covered with align_corners")
    sizes = {"size": out_shape, "scale_factor": None if out_shape else scale}
    corners = {"align_corners": align_corners, "align_mode": align_mode}
    return _today(f"{F}interpolate", x=input, mode=mode, data_format=data_format, **sizes, **corners)


def _matrix(x: Blank, axes: int) -> Blank:
    """Its rows are the first `axes` axes."""
    return x.reshaped(math.prod(x.shape[:axes]), math.prod(x.shape[axes:]))


def _mul(x: Any, y: Any, x_num_col_dims: Any, y_num_col_dims: Any = 1) -> Plan:
    return plan("mm", x=_matrix(x, x_num_col_dims), other=_matrix(y, y_num_col_dims))


def _fully_connected(input: Any, size: Any, num_flatten_dims: Any = 1) -> Plan:
    """The layer makes its weight and its bias."""
    width = math.prod(input.shape[num_flatten_dims:])
    x, weight = input.reshaped(*input.shape[:num_flatten_dims], width), blank((width, size), input.dtype)
    return plan("linear", x=x, weight=weight.permuted([1, 0]), bias=weight.reshaped(size))


def _embedding(
    input: Any, size: Any, is_sparse: Any = False, *, padding_idx: Any = None, dtype: Any = "float32"
) -> Plan:
    return _today(
        f"{F}embedding", x=input, weight=blank(size, dtype), padding_idx=padding_idx, sparse=is_sparse
    )


def _pad(x: Any, paddings: Any, pad_value: Any = 0.0) -> Plan:
    demand(len(paddings) == 2 * x.ndim, "the paddings must be two for each axis")
    return _today(f"{F}pad", x=x, pad=paddings, value=pad_value)


def _pad_image(
    input: Any, paddings: Any, mode: str = "constant", pad_value: Any = 0.0, data_format: Any = "NCHW"
) -> Plan:
    """Its paddings begin with the rows, and those of today's function with the columns."""
    top, bottom, left, right = paddings
    pad, mode = (left, right, top, bottom), "replicate" if mode == "edge" else mode
    return _today(f"{F}pad", x=input, pad=pad, mode=mode, value=pad_value, data_format=data_format)


def _lrn(
    input: Any, n: Any = 5, k: Any = 1.0, alpha: Any = 1e-4, beta: Any = 0.75, *, data_format: Any = "NCHW"
) -> Plan:
    """Its `alpha` weighs the sum of the squares, and today's their mean. An even window lies elsewhere."""
    demand(n % 2, "lrn is not covered with an even n")
    numbers = {"size": n, "alpha": alpha * n, "beta": beta, "k": k}
    return _today(f"{F}local_response_norm", x=input, data_format=data_format, **numbers)


def _sigmoid_cross_entropy(x: Any, label: Any, ignore_index: Any = -100, *, normalize: Any = False) -> Plan:
    demand(not normalize, "sigmoid_cross_entropy_with_logits is not covered with normalize")
    demand(ignore_index not in (0, 1), "an ignore_index that is a probability is not covered")
    return plan("binary_cross_entropy_with_logits", x=x, target=label)


def _frobenius_norm(x: Any, axis: Any = None, keepdim: Any = False) -> Plan:
    return plan("vector_norm", x=x, ord=2, dim=axes_or_all(axis), keepdim=keepdim)


def _with_index(rank: int) -> Api:
    pool = _TODAY[f"{F}max_pool{rank}d"]
    return Api({**pool.defaults, "return_mask": True}, pool.build)


_MODES = ("linear", "bilinear", "trilinear", "bicubic", "nearest")
APIS = {
    **{f"{FLUID}pool{rank}d": api(partial(_pool, rank)) for rank in (2, 3)},
    **{f"{FLUID}adaptive_pool{rank}d": api(partial(_adaptive_pool, rank)) for rank in (2, 3)},
    **{f"{FLUID}max_pool{rank}d_with_index": _with_index(rank) for rank in (2, 3)},
    **{f"{FLUID}resize_{mode}": api(partial(_resize, mode)) for mode in _MODES},
    f"{FLUID}mul": api(_mul),
    f"{FLUID}fc": api(_fully_connected),
    f"{FLUID}embedding": api(_embedding),
    f"{FLUID}pad": api(_pad),
    f"{FLUID}pad2d": api(_pad_image),
    f"{FLUID}lrn": api(_lrn),
    f"{FLUID}sigmoid_cross_entropy_with_logits": api(_sigmoid_cross_entropy),
    f"{FLUID}flatten": api(lambda x, axis: plan("reshape", x=x, shape=_matrix(x, axis).shape)),
    f"{FLUID}expand": api(lambda x, expand_times: plan("repeat", x=x, repeats=each_axis(expand_times, 1))),
    f"{FLUID}sum": like("add_n", "x:inputs"),
    f"{FLUID}sums": like("add_n", "input:inputs"),
    f"{FLUID}pow": like("pow", "x factor:other"),
    f"{FLUID}brelu": like("hardtanh", "x t_min:min_val=0.0 t_max:max_val=24.0"),
    f"{FLUID}shuffle_channel": like("channel_shuffle", "x group:groups"),
    f"{FLUID}huber_loss": like("huber_loss", "input:x label:target delta"),
    f"{FLUID}margin_rank_loss": like("margin_ranking_loss", "label:target left:x right:other margin=0.1"),
    f"{KERNELS}frobenius_norm": api(_frobenius_norm),
    f"{KERNELS}l1_norm": api(lambda x: plan("vector_norm", x=x, ord=1)),
    f"{KERNELS}mean_all": like("mean", "x"),
}
