"""PyTorch."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import FLOAT_PAD_VALUE, Adapter, Fused, Gap, Refusal

_DTYPE = "dtype=getattr(torch, dtype) if dtype else None"
_CHANNELS_FIRST = "axis % x.ndim == 1"
_STATISTICS = "running_mean, running_var, weight, bias, training, momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if {_CHANNELS_FIRST}
    else F.batch_norm(x.movedim(axis, 1), {_STATISTICS}).movedim(1, axis)"""


def _with_statistics(result: str) -> str:
    return f"({result}) if running_mean is None else (({result}), running_mean, running_var)"


SPELLINGS: dict[str, str | Fused] = {
    "tril": "torch.tril(x, diagonal)",
    "triu": "torch.triu(x, diagonal)",
    "diag": "torch.diag(x, diagonal)",
    "fused_scale_tril": Fused(
        """torch.tril(x * scale, diagonal) if fill_value == 0 else (x * scale).masked_fill(
        ~torch.ones(x.shape[-2:], dtype=torch.bool, device=device).tril(diagonal), fill_value)"""
    ),
    "masked_fill": "x.masked_fill(mask, value)",
    "where": "torch.where(condition, x, other)",
    "pad": "F.pad(x, pad, value=value) if mode == 'constant' else F.pad(x, pad, mode=mode)",
    "slice": "x[tuple(map(slice, start, stop, step))]",
    "assign": "x.clone() if out is None else out.copy_(x)",
    "flip": "torch.flip(x, dims)",
    "roll": "torch.roll(x, shifts) if dims is None else torch.roll(x, shifts, dims)",
    "gather": "torch.gather(x, dim, index)",
    "index_select": "torch.index_select(x, dim, index)",
    "gather_nd": "x[index.unbind(-1)] if index.shape[-1] else x.expand(index.shape[:-1] + x.shape)",
    "argwhere": "torch.argwhere(x) if dtype == 'int64' else torch.argwhere(x).int()",
    "empty": """(new := torch.empty(shape, dtype=getattr(torch, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
    "cast": "x.to(getattr(torch, dtype))",
    "cast_scale": Fused("x.to(getattr(torch, dtype)) * scale"),
    "add": "torch.add(x, other) if alpha == 1 else torch.add(x, other, alpha=alpha)",
    "mul": "torch.mul(x, other)",
    "div": "torch.div(x, other, rounding_mode=rounding_mode)",
    "remainder": "torch.remainder(x, other)",
    "maximum": "torch.maximum(x, other)",
    **{name: f"torch.{name}(x)" for name in ("abs", "sqrt", "exp", "tanh", "relu")},
    "sum": f"torch.sum(x, dim, keepdim, {_DTYPE})",
    "mean": f"torch.mean(x, dim, keepdim, {_DTYPE})",
    "prod": f"torch.prod(x, {_DTYPE}) if dim is None else torch.prod(x, dim, keepdim, {_DTYPE})",
    "amax": "torch.amax(x, () if dim is None else dim, keepdim)",
    "argmax": "torch.argmax(x, dim, keepdim)",
    "cumsum": f"torch.cumsum(x, dim, {_DTYPE})",
    "matmul": "torch.matmul(x.mT if transpose_x else x, other.mT if transpose_other else other)",
    "bias_add": Fused("x + (bias if data_format == 'NHWC' else bias.view((-1,) + (1,) * (x.ndim - 2)))"),
    "softmax": f"torch.softmax(x, dim, {_DTYPE})",
    "log_softmax": f"torch.log_softmax(x, dim, {_DTYPE})",
    "layer_norm": "F.layer_norm(x, normalized_shape, weight, bias, eps)",
    "batch_norm": _with_statistics(_BATCH_NORM),
    "batch_norm_relu": Fused(_with_statistics(f"torch.relu({_BATCH_NORM})")),
    "conv2d": "F.conv2d(x, weight, bias, stride, padding, dilation, groups)",
    "avg_pool2d": """F.avg_pool2d(
        x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)""",
}

GAPS = (
    FLOAT_PAD_VALUE,
    Gap("slice", lambda a: min(a.step) < 0, "torch has no negative steps"),
    Gap("prod", lambda a: a.dim is None and a.keepdim, "keepdim needs an axis"),
)

REFUSALS = (
    Refusal("SymIntArrayRef expected to contain only concrete", "integers below -2**62 are reserved", "roll"),
    Refusal(
        "index 0 out of range", "there are no channels", "batch_norm batch_norm_relu", lambda a: not a.x.size
    ),
)

ADAPTER = Adapter(
    name="torch",
    module="torch",
    remedy="pip install torch",
    imports="import torch\nimport torch.nn.functional as F",
    dtypes=dtypes.ALL,
    spellings=SPELLINGS,
    upload="""torch.from_numpy(array).to(device, torch.bfloat16) if dtype == 'bfloat16'
        else torch.from_numpy(array) if device == 'cpu' else torch.from_numpy(array).to(device)""",
    view="storage.as_strided(shape, strides, offset)",
    dtype_name="str(tensor.dtype).removeprefix('torch.')",
    download="(tensor.float() if dtype == 'bfloat16' else tensor).numpy(force=True)",
    track="tensor.requires_grad_()",
    backward="torch.autograd.grad(result, inputs, upstream, allow_unused=True)",
    gpus="torch.cuda.device_count()",
    # These trade precision for speed by default, which the bounds do not allow for.
    setup=[
        f"None if device == 'cpu' else setattr(torch.backends.{owner}, '{switch}', False)"
        for owner, switch in (
            ("cudnn", "allow_tf32"),
            ("cuda.matmul", "allow_tf32"),
            ("cuda.matmul", "allow_fp16_reduced_precision_reduction"),
            ("cuda.matmul", "allow_bf16_reduced_precision_reduction"),
        )
    ],
    preload="import torch.fx.experimental.symbolic_shapes",
    no_kernel=r"not implemented for '\w+'",
    gaps=GAPS,
    refusals=REFUSALS,
)
