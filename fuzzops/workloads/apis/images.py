"""Paddle's convolutions, pooling and resizing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.core.op import REQUIRED
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import Api, F, api, channels_first, each_axis, like
from fuzzops.workloads.plan import Plan, demand, plan

_RANKS = (1, 2, 3)
_UNEVEN = "padding that differs on the two sides of an axis is not covered"


def _same(x: Blank, reaches: Sequence[int], stride: Sequence[int]) -> list[int]:
    axes = zip(x.shape[2:], reaches, stride, strict=True)
    totals = [max((math.ceil(n / step) - 1) * step + reach - n, 0) for n, reach, step in axes]
    return [side for total in totals for side in (total // 2, total - total // 2)]


def _padding(
    padding: Any, x: Blank, reaches: Sequence[int], stride: Sequence[int], is_last: bool
) -> tuple[int, ...]:
    """One number for each spatial axis, from any of Paddle's five forms."""
    rank = x.ndim - 2
    if isinstance(padding, str):
        padding = {"VALID": [0], "SAME": _same(x, reaches, stride)}[padding.upper()]
    sides = each_axis(padding, rank)
    if isinstance(sides[0], (list, tuple)):
        pairs = sides
        if len(sides) > rank:
            pairs, others = (sides[1:-1], (sides[0], sides[-1])) if is_last else (sides[2:], sides[:2])
            demand(not any(map(any, others)), "padding of the batch or the channels is not covered")
        sides = tuple(side for pair in pairs for side in pair)
    if len(sides) != 2 * rank:
        return sides
    demand(sides[::2] == sides[1::2], _UNEVEN)
    return sides[::2]


def _image(rank: int, x: Blank, data_format: str | None) -> tuple[Blank, str]:
    demand(x.ndim == rank + 2, "an image must have a batch axis and a channel axis")
    demand(not data_format or len(data_format) == x.ndim, "the data_format is that of another rank")
    return channels_first(x, data_format)


def _conv(
    rank: int,
    x: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: Any = 1,
    data_format: Any = None,
) -> Plan:
    (x, probe), stride = _image(rank, x, data_format), each_axis(stride, rank)
    word: Any = str(padding).lower()
    dilation = each_axis(dilation, rank)
    if word != "valid" and (word, set(stride)) != ("same", {1}):
        # With "same" Paddle ignores the dilation.
        dilation = (1,) * rank if word == "same" else dilation
        word = _padding(padding, x, weight.shape[2:], stride, bool(probe))
    args = {"stride": stride, "padding": word, "dilation": dilation}
    return plan(f"conv{rank}d", probe, x=x, weight=weight, bias=bias, groups=groups or 1, **args)


def _transposed(rank: int, **given: Any) -> Plan:
    (x, probe), weight = _image(rank, given["x"], given["data_format"]), given["weight"]
    stride, dilation, extra = (each_axis(given[n], rank) for n in ("stride", "dilation", "output_padding"))
    dilation = (1,) * rank if str(given["padding"]).upper() == "SAME" else dilation
    padding = _padding(given["padding"], x, weight.shape[2:], stride, bool(probe))
    if given["output_size"] is not None:
        demand(not any(extra), "output_size and output_padding are not covered together")
        axes = zip(each_axis(given["output_size"], rank), x.shape[2:], weight.shape[2:], strict=True)
        extra = tuple(
            size - (n - 1) * stride[i] + 2 * padding[i] - dilation[i] * (k - 1) - 1
            for i, (size, n, k) in enumerate(axes)
        )
        probe = probe or "with output_size"
    args = {"stride": stride, "padding": padding, "output_padding": extra, "dilation": dilation}
    bias, groups = given["bias"], given["groups"] or 1
    demand(
        not bias or bias.size != 1 or weight.shape[1] * groups == 1, "a bias that broadcasts is not covered"
    )
    return plan(f"conv_transpose{rank}d", probe, x=x, weight=weight, bias=bias, groups=groups, **args)


def _pool(kind: str, rank: int, **given: Any) -> Plan:
    (x, probe), kernel = (
        _image(rank, given["x"], given.get("data_format")),
        each_axis(given["kernel_size"], rank),
    )
    stride = None if given["stride"] is None else each_axis(given["stride"], rank)
    args = {"kernel_size": kernel, "stride": stride, "ceil_mode": given["ceil_mode"]}
    args["padding"] = _padding(given["padding"], x, kernel, stride or kernel, bool(probe))
    if kind == "max":
        return plan(f"max_pool{rank}d", probe, x=x, return_indices=given["return_mask"], **args)
    args |= {"divisor_override": given["divisor_override"]} if rank > 1 else {}
    return plan(f"avg_pool{rank}d", probe, x=x, count_include_pad=not given["exclusive"], **args)


def _adaptive_average(rank: int, x: Any, output_size: Any, data_format: Any = None) -> Plan:
    image, probe = _image(rank, x, data_format)
    return plan(f"adaptive_avg_pool{rank}d", probe, x=image, output_size=each_axis(output_size, rank))


def _adaptive_maximum(rank: int, x: Any, output_size: Any, return_mask: Any = False) -> Plan:
    sizes = each_axis(output_size, rank)
    return plan(f"adaptive_max_pool{rank}d", x=x, output_size=sizes, return_indices=return_mask)


def _fractional_maximum(
    rank: int,
    x: Any,
    output_size: Any,
    kernel_size: Any = None,
    random_u: Any = None,
    return_mask: Any = False,
) -> Plan:
    """Without `random_u` Paddle draws one, so any will do."""
    demand(kernel_size is not None, "fractional pooling is covered only with a kernel_size")
    sizes = {"kernel_size": each_axis(kernel_size, rank), "output_size": each_axis(output_size, rank)}
    return plan(
        f"fractional_max_pool{rank}d", x=x, samples=random_u or 0.5, return_indices=return_mask, **sizes
    )


def _unpool(
    rank: int,
    x: Any,
    indices: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    data_format: Any = None,
    output_size: Any = None,
) -> Plan:
    """`output_size` may begin with the batch and the channels."""
    demand(not _image(rank, x, data_format)[1], "unpooling with channels last is not covered")
    args = {"kernel_size": each_axis(kernel_size, rank), "padding": each_axis(padding, rank)}
    steps = None if stride is None else each_axis(stride, rank)
    size = None if output_size is None else tuple(output_size[-rank:])
    return plan(f"max_unpool{rank}d", x=x, indices=indices, stride=steps, output_size=size, **args)


def _of_rank(rank: int) -> dict[str, Api]:
    """The order of the parameters differs from rank to rank."""
    layout = {"data_format": None} if rank > 1 else {}
    window = {"x": REQUIRED, "kernel_size": REQUIRED, "stride": None, "padding": 0}
    average = {"ceil_mode": False, "exclusive": True, "divisor_override": None}
    average = average if rank > 1 else {"exclusive": True, "ceil_mode": False}
    steps = {"dilation": 1, "groups": 1} if rank == 2 else {"groups": 1, "dilation": 1}
    transposed = {"x": REQUIRED, "weight": REQUIRED, "bias": None, "stride": 1, "padding": 0}
    transposed |= {"output_padding": 0, **steps, "output_size": None, "data_format": None}
    return {
        f"{F}conv{rank}d": api(partial(_conv, rank)),
        f"{F}conv{rank}d_transpose": Api(transposed, partial(_transposed, rank)),
        f"{F}avg_pool{rank}d": Api({**window, **average, **layout}, partial(_pool, "avg", rank)),
        f"{F}max_pool{rank}d": Api(
            {**window, "return_mask": False, "ceil_mode": False, **layout}, partial(_pool, "max", rank)
        ),
        f"{F}adaptive_avg_pool{rank}d": Api(
            {"x": REQUIRED, "output_size": REQUIRED, **layout}, partial(_adaptive_average, rank)
        ),
        f"{F}adaptive_max_pool{rank}d": api(partial(_adaptive_maximum, rank)),
        f"{F}max_unpool{rank}d": api(partial(_unpool, rank)),
    }


def _columns(op: str, x: Any, kernel: Any, strides: Any, paddings: Any, dilations: Any, **more: Any) -> Plan:
    """Four paddings are top, left, bottom and right."""
    sides = each_axis(paddings, 2)
    demand(sides[2:] in ((), sides[:2]), _UNEVEN)
    steps = {"kernel_size": kernel, "stride": strides, "dilation": dilations, **more}
    return plan(op, x=x, padding=sides[:2], **{name: each_axis(value, 2) for name, value in steps.items()})


def _interpolate(
    x: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: Any = False,
    align_mode: Any = 0,
    data_format: Any = None,
    recompute_scale_factor: Any = None,
    antialias: Any = False,
) -> Plan:
    (x, probe), mode = channels_first(x, data_format), mode.lower()
    return plan(
        "interpolate",
        probe,
        x=x,
        size=None if size is None else each_axis(size, x.ndim - 2),
        scale_factor=scale_factor,
        mode=mode,
        align_corners=bool(align_corners),
        # Only the linear modes read it.
        align_mode=align_mode if mode.endswith("linear") else 0,
        recompute_scale_factor=bool(recompute_scale_factor),
        antialias=antialias,
    )


APIS = {
    **{name: api for rank in _RANKS for name, api in _of_rank(rank).items()},
    **{f"{F}fractional_max_pool{rank}d": api(partial(_fractional_maximum, rank)) for rank in (2, 3)},
    f"{F}unfold": api(
        lambda x, kernel_sizes, strides=1, paddings=0, dilations=1: _columns(
            "im2col", x, kernel_sizes, strides, paddings, dilations
        )
    ),
    f"{F}fold": api(
        lambda x, output_sizes, kernel_sizes, strides=1, paddings=0, dilations=1: _columns(
            "fold", x, kernel_sizes, strides, paddings, dilations, output_size=output_sizes
        )
    ),
    f"compat.{F}unfold": api(
        lambda input, kernel_size, dilation=1, padding=0, stride=1: _columns(
            "im2col", input, kernel_size, stride, padding, dilation
        )
    ),
    f"{F}interpolate": api(_interpolate),
    f"{F}upsample": replace(api(_interpolate), keyword_only=("recompute_scale_factor", "antialias")),
    f"{F}grid_sample": like("grid_sample", "x grid mode='bilinear' padding_mode='zeros' align_corners=True"),
    f"{F}affine_grid": like("affine_grid", "theta out_shape:size align_corners=True"),
}
