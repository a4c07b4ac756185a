"""ONNX Runtime: reading and writing by index."""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.subscripts import counts_from_the_end
from fuzzops.core.tensor import Tensor

_INDEX = "as_dtype(index, 'int64')"


def _is_within(indices: Any, count: int) -> bool:
    return bool(np.all((-count <= indices) & (indices < count)))


def _pads_no_row(a: Any) -> bool:
    return is_invalid(a) and a.padding_idx is not None and not _is_within(a.padding_idx, a.weight.shape[0])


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
        "index_add": """op.ScatterElements(x, along_axis(index, source, dim),
        source if alpha == 1 else op.Mul(source, alpha), axis=dim, reduction='add')""",
        "index_put": "put(x, indices, values, 'add' if accumulate else 'none')",
    },
    exemptions=(
        Gap(
            "gather_nd", lambda a: not a.index.shape[-1], "there must be a coordinate", source="ONNX GatherND"
        ),
        Gap("take", lambda a: a.mode != "raise", "there is no mode", source="ONNX Gather"),
        Gap("embedding", lambda a: a.max_norm is not None, "rows are not scaled", source="ONNX Gather"),
        Gap("embedding", _pads_no_row, "there is no padding_idx", source="ONNX Gather"),
        Gap(
            "scatter scatter_add scatter_reduce",
            lambda a: isinstance(a.src, Tensor) and a.src.shape != a.index.shape,
            "the updates must have the shape of the indices",
            source="ONNX ScatterElements: updates",
        ),
        Gap(
            "scatter_reduce",
            lambda a: a.reduce == "mean" or not a.include_self,
            "there is no such reduction",
            source="ONNX ScatterElements-18: reduction",
        ),
        Leniency(
            "invalid",
            "gather index_select scatter scatter_add scatter_reduce index_add",
            "a negative index counts from the end",
            counts_from_the_end,
            source="ONNX Gather, GatherElements and ScatterElements: indices",
        ),
        Leniency(
            "invalid",
            "embedding",
            "a negative index counts from the end",
            lambda a: (a.x.values < 0).any() and _is_within(a.x.values, a.weight.shape[0]),
            source="ONNX Gather: indices",
        ),
        Gap(
            "index_put",
            lambda a: any(index.dtype == "bool" for index in a.indices),
            "it takes coordinates, and no masks",
            source="ONNX ScatterND: indices",
        ),
    ),
)
