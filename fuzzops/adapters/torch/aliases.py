"""PyTorch: functions that are another name for an op, or for a special case of it."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import Condition, always
from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.creation import DTYPE
from fuzzops.core.tensor import Tensor

_REFLECTED = {
    **{op: f"__r{op}__" for op in ("add", "sub", "mul", "pow")},
    **{f"bitwise_{name}": f"__r{name}__" for name in ("and", "or", "xor")},
    "remainder": "__rmod__",
}
_CASTS = {
    "bool": "bool",
    "uint8": "byte",
    "int8": "char",
    "int16": "short",
    "int32": "int",
    "int64": "long",
    "float16": "half",
    "bfloat16": "bfloat16",
    "float32": "float",
    "float64": "double",
    "complex64": "cfloat",
    "complex128": "cdouble",
}
_EMPTY = "torch.empty(shape, dtype=getattr(torch, dtype), device=device)"
_LIKE_X = "dtype=getattr(torch, dtype) if dtype else x.dtype, device=device"
_GRID = """x, grid, ('bilinear', 'nearest', 'bicubic').index(mode),
    ('zeros', 'border', 'reflection').index(padding_mode), align_corners"""


def alias(function: str, arguments: str, when: Condition = always, within: str = "{}") -> Variant:
    """A call of `function`, whose result `within` may adapt. A method's name tells its class."""
    owner, _, name = function.partition(".")
    shown = f"Tensor.{name}" if owner in ("x", "other") else function
    return Variant(f"as {shown}", within.format(f"{function}({arguments})"), when)


def _is_plain(a: Any) -> bool:
    """Whether a binary op has a tensor on the right, and no option."""
    return (
        isinstance(a.other, Tensor) and getattr(a, "alpha", 1) == 1 and not getattr(a, "rounding_mode", None)
    )


def _casts_to(dtype: str) -> Condition:
    return lambda a: a.dtype == dtype


def _has_rank(rank: int) -> Condition:
    return lambda a: a.x.ndim == rank


def _resizes(mode: str, align_corners: bool = False, antialias: bool = False) -> Condition:
    wanted = (mode, align_corners, antialias, False)
    return lambda a: (a.mode, a.align_corners, a.antialias, a.recompute_scale_factor) == wanted


_ARITHMETIC = {
    **{op: [alias(f"other.{method}", "x", _is_plain)] for op, method in _REFLECTED.items()},
    "sub": [
        alias("other.__rsub__", "x", _is_plain),
        # Here alpha scales the first argument.
        alias("torch.rsub", "other, x, alpha=alpha", lambda a: isinstance(a.other, Tensor)),
    ],
    "div": [
        alias("torch.true_divide", "x, other", lambda a: isinstance(a.x, Tensor) and not a.rounding_mode),
        alias("other.__rdiv__", "x", lambda a: _is_plain(a) and not isinstance(a.x, Tensor)),
    ],
    "matmul": [alias("other.__rmatmul__", "x", lambda a: not (a.transpose_x or a.transpose_other))],
    "clamp": [
        alias("torch.clamp_min", "x, min", lambda a: a.max is None),
        alias("torch.clamp_max", "x, max", lambda a: a.min is None),
    ],
    "neg": [alias("torch.resolve_neg", "torch._neg_view(x)")],
    "conj": [alias("torch.conj_physical", "x"), alias("torch.resolve_conj", "x.conj()")],
    "relu": [alias("F.relu", "x")],
}

_CREATION = {
    "cast": [alias(f"x.{method}", "", _casts_to(dtype)) for dtype, method in _CASTS.items()],
    "zeros_like": [alias("x.new_zeros", f"x.shape, {DTYPE}")],
    "ones_like": [alias("x.new_ones", f"x.shape, {DTYPE}")],
    "full_like": [alias("torch.fill", "x, fill_value", lambda a: not a.dtype)],
    "full": [
        alias(
            "torch.scalar_tensor",
            f"fill_value, {DTYPE}, device=device",
            lambda a: a.dtype,
            "{}.expand(shape)",
        )
    ],
    "empty_like": [
        alias("x.new_empty", f"x.shape, {DTYPE}", within="({},)"),
        alias("x.new_empty_strided", f"x.shape, x.stride(), {DTYPE}", within="({},)"),
        alias("torch.empty_strided", f"x.shape, x.stride(), {_LIKE_X}", within="({},)"),
        alias("torch.empty_permuted", f"x.shape, tuple(range(x.ndim))[::-1], {_LIKE_X}", within="({},)"),
    ],
    "rand": [alias("torch.rand_like", _EMPTY)],
    "randn": [alias("torch.randn_like", _EMPTY)],
    "randint": [alias("torch.randint_like", f"{_EMPTY}, low, high")],
}

_IMAGES = {
    "pad": [alias("torch.constant_pad_nd", "x, pad, value", lambda a: a.mode == "constant")],
    "interpolate": [
        alias("F.upsample_nearest", "x, size, scale_factor", _resizes("nearest")),
        alias("F.upsample_bilinear", "x, size, scale_factor", _resizes("bilinear", align_corners=True)),
        alias(
            "torch.ops.aten._upsample_bilinear2d_aa",
            "x, size, False",
            lambda a: a.size and _resizes("bilinear", antialias=True)(a),
        ),
    ],
    "grid_sample": [alias(f"torch.grid_sampler_{n}d", _GRID, _has_rank(n + 2)) for n in (2, 3)],
}

FAMILY = Family(variants={**_ARITHMETIC, **_CREATION, **_IMAGES})
