"""NumPy in the case's own dtype: a target that is always there, with no gradients."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import Adapter, Fused, Gap

_FLOAT = "(x if x.dtype.kind == 'f' else x.astype('float32'))"
_RESULT = "dtype or (x.dtype if x.dtype.kind == 'f' else 'int64')"
_LOGITS = "x.astype(dtype) if dtype else x"
# NumPy reduces no axis of a 0-d array.
_AXIS = "dim if x.ndim else None"
_KEPT = f"{_AXIS}, keepdims=True"
_WIDE = "np.promote_types(x.dtype, 'float32')"


def _summed(call: str) -> str:
    """NumPy adds float16 in float16 unless it is told otherwise, so its users tell it."""
    return f"""(t := x.astype({_RESULT})).{call}, dtype='float32' if t.dtype == 'float16' else t.dtype
        ).astype(t.dtype)"""


def _batch_norm(activation: str) -> str:
    return f"""[
        t := np.moveaxis(x, axis, -1).astype({_WIDE}),
        mean := t.mean(tuple(range(x.ndim - 1))) if training else running_mean,
        var := t.var(tuple(range(x.ndim - 1))) if training else running_var,
        t := (t - mean) / np.sqrt(var + eps) * (1 if weight is None else weight),
        t := t + (0 if bias is None else bias),
        t := np.moveaxis({activation}, -1, axis).astype(x.dtype),
        count := np.prod(np.delete(x.shape, axis)).item(),
        t if running_mean is None else (t, running_mean, running_var) if not training else (
            t, running_mean * (1 - momentum) + mean * momentum,
            running_var * (1 - momentum) + var * (count / (count - 1)) * momentum),
    ][-1]"""


_WINDOWS = "np.lib.stride_tricks.sliding_window_view"

SPELLINGS: dict[str, str | Fused] = {
    "tril": "np.tril(x, max(-x.shape[-2], min(diagonal, x.shape[-1])))",
    "triu": "np.triu(x, max(-x.shape[-2], min(diagonal, x.shape[-1])))",
    "diag": "np.diag(x, diagonal if x.ndim == 1 else max(-x.shape[0], min(diagonal, x.shape[1])))",
    "fused_scale_tril": Fused(
        """np.where(np.tri(x.shape[-2], x.shape[-1], max(-x.shape[-2], min(diagonal, x.shape[-1])), bool),
        x * x.dtype.type(scale), x.dtype.type(fill_value))"""
    ),
    "masked_fill": "np.where(mask, np.asarray(value, x.dtype), x)",
    "where": """np.where(condition, other.dtype.type(x) if isinstance(x, (int, float)) else x,
        x.dtype.type(other) if isinstance(other, (int, float)) else other)""",
    "pad": """np.pad(x, [(0, 0)] * (x.ndim - len(pad) // 2) + list(zip(pad[-2::-2], pad[::-2])),
        {'replicate': 'edge', 'circular': 'wrap'}.get(mode, mode),
        **({'constant_values': x.dtype.type(value)} if mode == 'constant' else {}))""",
    "slice": "x[tuple(map(slice, start, stop, step))]",
    "assign": "x.copy() if out is None else (np.copyto(out, x), out)[1]",
    "flip": "np.flip(x, dims if x.ndim else None)",
    "roll": "np.roll(x, shifts, dims)",
    "gather": """np.take_along_axis(
        x[tuple(slice(None if i == dim % x.ndim else n) for i, n in enumerate(index.shape))], index, dim)""",
    "index_select": "x[(slice(None),) * (dim % x.ndim) + (index,)]",
    "gather_nd": """x[tuple(np.moveaxis(index, -1, 0))] if index.shape[-1]
        else np.broadcast_to(x, index.shape[:-1] + x.shape)""",
    "argwhere": "np.argwhere(x).astype(dtype)",
    "empty": "np.empty(shape, dtype), False",
    "cast": "x.astype(dtype)",
    "cast_scale": Fused("x.astype(dtype) * np.array(scale, dtype)"),
    "add": "x + np.asarray(other, x.dtype) * x.dtype.type(alpha)",
    "mul": "x * np.asarray(other, x.dtype)",
    "div": f"""x // np.asarray(other, x.dtype) if rounding_mode == 'floor'
        else (np.trunc(x / np.asarray(other, x.dtype)) if x.dtype.kind == 'f'
            else (x - np.fmod(x, other)) // np.asarray(other, x.dtype)) if rounding_mode
        else (t := {_FLOAT}) / np.asarray(other, t.dtype)""",
    "remainder": "np.remainder(x, np.asarray(other, x.dtype))",
    "maximum": "np.maximum(x, other)",
    "abs": "np.abs(x)",
    **{name: f"np.{name}({_FLOAT})" for name in ("sqrt", "exp", "tanh")},
    "relu": "np.maximum(x, x.dtype.type(0))",
    "sum": _summed(f"sum({_AXIS}, keepdims=keepdim"),
    "mean": _summed(f"mean({_AXIS}, keepdims=keepdim"),
    "prod": _summed(f"prod({_AXIS}, keepdims=keepdim"),
    "amax": f"np.amax(x, {_AXIS}, keepdims=keepdim)",
    "argmax": f"np.argmax(x, {_AXIS}, keepdims=keepdim)",
    "cumsum": _summed(f"cumsum({_AXIS}") + ".reshape(x.shape)",
    "matmul": """(x.swapaxes(-1, -2) if transpose_x else x)
        @ (other.swapaxes(-1, -2) if transpose_other else other)""",
    "bias_add": Fused(
        "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))"
    ),
    "softmax": f"""[t := {_LOGITS}, e := np.exp(t - t.max({_KEPT}, initial=-np.inf)),
        (e / e.sum({_KEPT}, dtype='float64')).astype(t.dtype)][-1]""",
    "log_softmax": f"""[t := {_LOGITS}, z := t - t.max({_KEPT}, initial=-np.inf),
        (z - np.log(np.exp(z).sum({_KEPT}, dtype='float64'))).astype(t.dtype)][-1]""",
    "layer_norm": f"""[t := x.astype({_WIDE}), axes := tuple(range(-len(normalized_shape), 0)),
        ((t - t.mean(axes, keepdims=True)) / np.sqrt(t.var(axes, keepdims=True) + eps)
        * (1 if weight is None else weight) + (0 if bias is None else bias)).astype(x.dtype)][-1]""",
    "batch_norm": _batch_norm("t"),
    "batch_norm_relu": Fused(_batch_norm("np.maximum(t, 0)")),
    "conv2d": f"""[
        reach := [d * (k - 1) for d, k in zip(dilation, weight.shape[2:])],
        sides := [(r // 2, r - r // 2) for r in reach] if padding == 'same'
            else [(p, p) for p in ((0, 0) if padding == 'valid' else padding)],
        t := {_WINDOWS}(np.pad(x.astype({_WIDE}), [(0, 0), (0, 0), *sides]), [r + 1 for r in reach], (2, 3)),
        t := t[:, :, ::stride[0], ::stride[1], ::dilation[0], ::dilation[1]],
        t := np.einsum('ngchwij,gfcij->ngfhw', t.reshape(x.shape[0], groups, weight.shape[1], *t.shape[2:]),
            weight.reshape(groups, -1, *weight.shape[1:])),
        t := t.reshape(x.shape[0], weight.shape[0], *t.shape[3:]),
        (t if bias is None else t + bias[:, None, None]).astype(x.dtype),
    ][-1]""",
    "avg_pool2d": f"""[
        sides := [(0, 0), (0, 0), *zip(padding, padding)],
        totals := lambda t: {_WINDOWS}(t, kernel_size, (2, 3))[
            :, :, ::(stride or kernel_size)[0], ::(stride or kernel_size)[1]].sum((4, 5)),
        counts := totals(np.pad(np.ones(x.shape), sides, constant_values=count_include_pad)),
        (totals(np.pad(x.astype({_WIDE}), sides)) / (divisor_override or counts)).astype(x.dtype),
    ][-1]""",
}

GAPS = (
    Gap("empty", lambda a: a.requires_grad, "NumPy has no gradients"),
    Gap("pad", lambda a: not a.pad or min(a.pad) < 0, "np.pad needs an axis and does not crop"),
    Gap("avg_pool2d", lambda a: a.ceil_mode, "sliding windows do not overhang"),
)

ADAPTER = Adapter(
    name="numpy",
    module="numpy",
    remedy="pip install numpy",
    imports="",
    dtypes=tuple(name for name in dtypes.ALL if name != "bfloat16"),
    spellings=SPELLINGS,
    upload="array",
    view="np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * itemsize for step in strides])",
    dtype_name="tensor.dtype.name",
    download="np.asarray(tensor)",
    gaps=GAPS,
    fallback=True,
)
