"""Conditions on the lengths of axes, for frameworks that have only a simpler form of an op."""

from typing import Any

from fuzzops.adapters.calls import is_invalid


def infers_beside_a_zero(call: Any) -> bool:
    """Whether `unflatten` as a reshape leaves -1 open."""
    others = [size for axis, size in enumerate(call.x.shape) if call.dim not in (axis, axis - call.x.ndim)]
    return -1 in call.sizes and 0 in (*others, *call.sizes)


def is_split_unevenly(call: Any) -> bool:
    return not is_invalid(call) and bool(call.x.shape[call.dim] % call.chunks)


def adapts_unevenly(call: Any) -> bool:
    """Whether the windows of an adaptive pooling are other than those of a plain one."""
    axes = zip(call.x.shape[::-1], call.output_size[::-1], strict=False)
    return is_invalid(call) or any(count is not None and (not count or size % count) for size, count in axes)
