"""OneFlow: global tensors on a placement of local ranks."""

from dataclasses import replace

from fuzzops.adapters.calls import highest_rank
from fuzzops.adapters.exemptions import ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.sharding import KIND, has_an_empty_shard, placement_of_new, sharded_mode, writes


def _new(shape: str, *others: str) -> str:
    keywords = f"layout({placement_of_new(shape, 'broadcast', *others)}, len({shape}), {KIND})"
    return f"dtype=getattr(flow, dtype) if dtype else None, **{keywords}"


_COPIED = f"**layout('broadcast', 0, {KIND})"
_BASE = sharded_mode("oneflow_sharded", "flow.cuda.device_count()")

_SHARDED = replace(
    _BASE,
    setup=(
        *(_BASE.setup or ()),
        "require_isolation()",
        "None if device == 'cpu' else __import__('os').putenv('NVIDIA_TF32_OVERRIDE', '0')",
    ),
    # Each rank imports OneFlow anew, because the import is what joins it to the others.
    seconds=40.0,
    # Sending a half type between CPU ranks aborts, whatever the op.
    dtypes=("float32", "float64", "int32", "int64", "int8", "uint8", "bool"),
    aliases=False,
    spellings={
        "empty": f"""(new := flow.empty(shape, requires_grad=requires_grad, {_new("shape", "partial")})),
        new.requires_grad""",
        "zeros": f"flow.zeros(shape, {_new('shape', 'partial')})",
        "ones": f"flow.ones(shape, {_new('shape', 'partial')})",
        "full": f"flow.full(shape, fill_value, {_new('shape')})",
        "arange": f"flow.arange(start, end, step, {_new('(max(0, int((end - start) / step)),)')})",
        "linspace": f"flow.linspace(start, end, steps, {_new('(steps,)')})",
        "logspace": f"flow.logspace(start, end, steps, base, {_new('(steps,)')})",
        "eye": f"flow.eye(n, m, dtype=getattr(flow, dtype) if dtype else None, {_COPIED})",
        "fused_scale_tril": f"""flow.tril(x * scale, diagonal) if fill_value == 0 else flow.masked_fill(
        x * scale, flow.tril(flow.ones(x.shape[-2:], {_COPIED}), diagonal) == 0, fill_value)""",
        "where": f"""flow.where(condition,
        flow.tensor(x, dtype=other.dtype, {_COPIED}) if isinstance(x, (int, float)) else x,
        flow.tensor(other, dtype=x.dtype, {_COPIED}) if isinstance(other, (int, float)) else other)""",
    },
    exemptions=(
        *_BASE.exemptions,
        ProgramGap(
            has_an_empty_shard,
            "a split must leave every rank a part",
            source="the error 'cannot be splitted by parallel_num' of CheckOpBlobSplitability",
        ),
        Refusal(
            r"^NotImplementedError|only support local tensor",
            "the op is not implemented for global tensors",
            "select repeat_interleave",
            source="each op's own check for a global tensor",
        ),
        Refusal(
            r"random source op only support broadcast or split",
            "a partial sum cannot be filled with random numbers",
            "uniform exponential",
            source="the check of the sbp in OneFlow's random source ops",
        ),
        Refusal(
            r"less than the supported maximum axis",
            "only the first six axes can be split",
            when=lambda a: highest_rank(a) > 6,
            source="the check of the axis in flow.sbp.split",
        ),
        Refusal(
            r"input sbp is not valid for an inplace operation|no maching sbp after flitering",
            "a write cannot change a placement",
            when=writes,
            source="the check of the sbp of an op in place",
        ),
    ),
)

FAMILY = Family(modes={"sharded": _SHARDED})
