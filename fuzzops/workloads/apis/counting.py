"""Paddle's histograms, segments, integrals and tables of indices."""

from functools import partial
from typing import Any

from fuzzops.workloads.apis.api import aliases, alike, api, each_axis, like
from fuzzops.workloads.plan import Plan, demand, plan

# The ids of segments have no values in a file. Paddle's benchmark draws segments of about this length.
_SEGMENT = 20
_MOST_SEGMENTS, _MOST_COORDINATES = 2**12, 64


def _histogram(
    input: Any, bins: Any = 100, min: Any = 0, max: Any = 0, weight: Any = None, density: Any = False
) -> Plan:
    if weight is None and not density:
        return plan("histc", x=input, bins=bins, min=min, max=max)
    span = (min, max) if min or max else None
    return plan("histogram", x=input, bins=bins, range=span, weight=weight, density=density)


def _histogramdd(
    x: Any, bins: Any = 10, ranges: Any = None, density: Any = False, weights: Any = None
) -> Plan:
    demand(x.shape[-1] <= _MOST_COORDINATES, "the points have too many coordinates")
    return plan(
        "histogramdd", x=x, bins=each_axis(bins, x.shape[-1]), range=ranges, weight=weights, density=density
    )


def _segments(reduce: str, data: Any, segment_ids: Any) -> Plan:
    demand(segment_ids.shape == data.shape[:1], "each row needs the id of a segment")
    length = max(_SEGMENT, data.shape[0] // _MOST_SEGMENTS)
    count, rest = divmod(data.shape[0], length)
    return plan("segment_reduce", x=data, reduce=reduce, lengths=[length] * count + ([rest] if rest else []))


def _trapezoid(op: str, y: Any, x: Any = None, dx: Any = None, axis: Any = -1) -> Plan:
    demand(x is None or dx is None, f"{op} is given both x and dx")
    return plan(op, x=y, points=x, dx=1 if dx is None else dx, dim=axis)


def _triangle(op: str, row: Any, col: Any = None, offset: Any = 0, dtype: Any = "int64") -> Plan:
    return plan(op, row=row, col=row if col is None else col, offset=offset, dtype=dtype)


_SEGMENT_REDUCTIONS = ("sum", "mean", "max", "min")
APIS = {
    **{f"geometric.segment_{name}": api(partial(_segments, name)) for name in _SEGMENT_REDUCTIONS},
    **{op: api(partial(_trapezoid, op)) for op in ("trapezoid", "cumulative_trapezoid")},
    **{op: api(partial(_triangle, op)) for op in ("tril_indices", "triu_indices")},
    **alike("cartesian_prod column_stack", "x:tensors"),
    "histogram": api(_histogram),
    "histogram_bin_edges": api(
        lambda input, bins=100, min=0, max=0: plan(
            "histogram", x=input, bins=bins, range=(min, max) if min or max else None
        )
    ),
    "histogramdd": api(_histogramdd),
    "combinations": like("combinations", "x r=2 with_replacement=False"),
    "geometric.send_u_recv": like("send_u_recv", "x src_index dst_index reduce_op='sum' out_size=None"),
    "geometric.send_ue_recv": like(
        "send_ue_recv", "x y:edges src_index dst_index message_op='add' reduce_op='sum' out_size=None"
    ),
    "geometric.send_uv": like("send_uv", "x y:other src_index dst_index message_op='add'"),
}
ALIASES = {
    **aliases(" ".join(f"segment_{name}" for name in _SEGMENT_REDUCTIONS), "incubate.", "geometric."),
    **aliases("graph_send_recv:send_u_recv", "incubate.", "geometric."),
}
