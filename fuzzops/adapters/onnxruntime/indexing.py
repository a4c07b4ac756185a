"""ONNX Runtime: reading and writing by index."""

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.subscripts import counts_from_the_end
from fuzzops.core.case import Tensor

_INDEX = "as_dtype(index, 'int64')"

FAMILY = Family(
    spellings={
        "gather": "op.GatherElements(x, index, axis=dim)",
        "index_select": "op.Gather(x, index, axis=dim)",
        "gather_nd": f"op.GatherND(x, {_INDEX})",
        "take": "op.Gather(op.Reshape(x, [-1]), index)",
        "embedding": "op.Gather(weight, x)",
        "argwhere": "as_dtype(op.Transpose(op.NonZero(x)), dtype)",
        "scatter": """op.ScatterElements(
        x, index, filled(index.shape, src, x.dtype) if isinstance(src, (int, float)) else src, axis=dim)""",
        "scatter_add": "op.ScatterElements(x, index, src, axis=dim, reduction='add')",
        "scatter_reduce": """op.ScatterElements(
        x, index, src, axis=dim, reduction=dict(sum='add', prod='mul', amax='max', amin='min')[reduce])""",
        "scatter_nd_add": f"op.ScatterND(x, {_INDEX}, updates, reduction='add')",
    },
    exemptions=(
        Gap("gather_nd scatter_nd_add", lambda a: not a.index.shape[-1], "there must be a coordinate"),
        Gap("take", lambda a: a.mode != "raise", "there is no mode"),
        Gap("embedding", lambda a: a.max_norm is not None, "rows are not scaled"),
        Gap("embedding", lambda a: is_invalid(a) and a.padding_idx, "there is no padding_idx"),
        Gap(
            "scatter scatter_add scatter_reduce",
            lambda a: isinstance(a.src, Tensor) and a.src.shape != a.index.shape,
            "the updates must have the shape of the indices",
        ),
        Gap(
            "scatter_reduce", lambda a: a.reduce == "mean" or not a.include_self, "there is no such reduction"
        ),
        Leniency(
            "invalid",
            "gather index_select scatter scatter_add scatter_reduce",
            "a negative index counts from the end",
            counts_from_the_end,
        ),
        Leniency(
            "invalid", "embedding", "a negative index counts from the end", lambda a: (a.x.values < 0).any()
        ),
        Refusal(r"data type is not supported with Scatter\w+ opset", "the reduction does not take the dtype"),
    ),
)
