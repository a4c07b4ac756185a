"""ONNX Runtime: reshaping, permuting, joining and repeating."""

from typing import Any

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.lengths import infers_beside_a_zero
from fuzzops.adapters.onnxruntime._broadcasting import common_shape

_FIRST, _LAST = "start_dim % max(x.ndim, 1)", "end_dim % max(x.ndim, 1) + 1"


def _squeezes_a_long_axis(a: Any) -> bool:
    axes = () if a.dim is None else [a.dim] if isinstance(a.dim, int) else a.dim
    return any(not a.x.ndim or (-a.x.ndim <= axis < a.x.ndim and a.x.shape[axis] != 1) for axis in axes)


def _broadcasts(a: Any) -> bool:
    return common_shape(a.x.shape, [1 if length == -1 else length for length in a.size]) is not None


FAMILY = Family(
    spellings={
        "reshape": "op.Reshape(x, shape, allowzero=int(0 in shape) or None)",
        "flatten": f"""op.Reshape(
        x, [*x.shape[:{_FIRST}], product(x.shape[{_FIRST}:{_LAST}]), *x.shape[{_LAST}:]], allowzero=1)""",
        "unflatten": "op.Reshape(x, x.shape[:dim] + sizes + x.shape[dim % x.ndim + 1:], allowzero=1)",
        "squeeze": "op.Squeeze(x) if dim is None else op.Squeeze(x, [dim] if isinstance(dim, int) else dim)",
        "unsqueeze": "op.Unsqueeze(x, [dim])",
        "transpose": """op.Transpose(x, perm=[dim1 % x.ndim if axis == dim0 % x.ndim
        else dim0 % x.ndim if axis == dim1 % x.ndim else axis for axis in range(x.ndim)] or None)""",
        "permute": "op.Transpose(x, perm=[axis + x.ndim * (axis < 0) for axis in dims] or None)",
        "cat": "op.Concat(*tensors, axis=dim)",
        "stack": "op.Concat(*[op.Unsqueeze(part, [dim]) for part in tensors], axis=dim)",
        "expand": "op.Expand(x, [1 if length == -1 else length for length in size])",
        "repeat": """op.Tile(
        op.Unsqueeze(x, list(range(len(repeats) - x.ndim))) if len(repeats) > x.ndim else x, repeats)""",
        "movedim": "op.Transpose(x, perm=moved_order(x.ndim, source, destination))",
    },
    exemptions=(
        Gap(
            "squeeze",
            _squeezes_a_long_axis,
            "an axis that is named must have length 1",
            source="ONNX Squeeze",
        ),
        Gap(
            "unflatten",
            infers_beside_a_zero,
            "next to a zero, -1 could be any size",
            source="ONNX Reshape: allowzero",
        ),
        Leniency(
            "invalid",
            "flatten unflatten transpose",
            "the spelling works out the axes itself",
            lambda a: a.probe == "invalid axis",
            source="ONNX Reshape and Transpose: they take a whole shape or permutation",
        ),
        Leniency(
            "invalid",
            "permute",
            "an empty permutation is spelt as none, which reverses the axes",
            lambda a: not a.dims,
            source="ONNX Transpose: perm",
        ),
        Leniency("invalid", "expand", "Expand broadcasts both ways", _broadcasts, source="ONNX Expand"),
    ),
)
