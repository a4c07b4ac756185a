"""PaddlePaddle."""

import math
from typing import Any

from fuzzops import dtypes
from fuzzops.adapters.adapter import FLOAT_PAD_VALUE, Adapter, Convention, Fused, Gap, Refusal, highest_rank

# Paddle's momentum weighs the old value.
_STATISTICS = "running_mean, running_var, weight, bias, training, 1 - momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if axis % x.ndim == 1
    else F.batch_norm(x, {_STATISTICS}, 'NHWC') if axis % x.ndim == x.ndim - 1
    else F.batch_norm(x.moveaxis(axis, 1), {_STATISTICS}).moveaxis(1, axis)"""
_SCALAR = "isinstance(other, (int, float))"
_OTHER = f"paddle.to_tensor(other, dtype=x.dtype) if {_SCALAR} else other"

SPELLINGS: dict[str, str | Fused] = {
    "tril": "paddle.tril(x, diagonal)",
    "triu": "paddle.triu(x, diagonal)",
    "diag": "paddle.diag(x, diagonal)",
    "fused_scale_tril": Fused(
        """paddle.tril(x * scale, diagonal) if fill_value == 0 else paddle.masked_fill(
        x * scale, ~paddle.tril(paddle.ones(list(x.shape[-2:]), 'bool'), diagonal), fill_value)"""
    ),
    "masked_fill": "paddle.masked_fill(x, mask, value)",
    # A bare scalar would be taken as float32 or int64, and promoted as documented.
    "where": f"""paddle.where(condition,
        paddle.to_tensor(x, dtype=other.dtype) if isinstance(x, (int, float)) else x, {_OTHER})""",
    "pad": "F.pad(x, list(pad), mode, value, pad_from_left_axis=False)",
    "slice": "x[tuple(map(slice, start, stop, step))]",
    "assign": "paddle.assign(x, out)",
    "flip": "paddle.flip(x, list(dims))",
    "roll": "paddle.roll(x, list(shifts), None if dims is None else list(dims))",
    "gather": "paddle.take_along_axis(x, index, dim, broadcast=False)",
    "index_select": "paddle.index_select(x, index, dim)",
    "gather_nd": "paddle.gather_nd(x, index)",
    "argwhere": "paddle.nonzero(x) if dtype == 'int64' else paddle.nonzero(x).astype('int32')",
    "empty": "(new := paddle.empty(list(shape), dtype, requires_grad=requires_grad)), not new.stop_gradient",
    "cast": "paddle.cast(x, dtype)",
    "cast_scale": Fused("paddle.cast(x, dtype) * scale"),
    "add": f"""(x + other if {_SCALAR} else paddle.add(x, other)) if alpha == 1
        else paddle.add(x, {_OTHER}, alpha=alpha)""",
    "mul": f"x * other if {_SCALAR} else paddle.multiply(x, other)",
    "div": f"""x / other if {_SCALAR} and not rounding_mode
        else paddle.divide(x, {_OTHER}, rounding_mode=rounding_mode)""",
    "remainder": f"x % other if {_SCALAR} else paddle.remainder(x, other)",
    "maximum": "paddle.maximum(x, other)",
    **{name: f"paddle.{name}(x)" for name in ("abs", "sqrt", "exp", "tanh")},
    "relu": "F.relu(x)",
    **{name: f"paddle.{name}(x, dim, keepdim=keepdim, dtype=dtype)" for name in ("sum", "mean", "prod")},
    "amax": "paddle.amax(x, dim, keepdim)",
    "argmax": "paddle.argmax(x, dim, keepdim)",
    "cumsum": "paddle.cumsum(x, dim, dtype)",
    "matmul": "paddle.matmul(x, other, transpose_x, transpose_other)",
    "bias_add": Fused(
        "x + (bias if data_format == 'NHWC' else bias.reshape([*bias.shape] + [1] * (x.ndim - 2)))"
    ),
    "softmax": "F.softmax(x, dim, dtype)",
    "log_softmax": "F.log_softmax(x, dim, dtype)",
    "layer_norm": """F.layer_norm(x, list(normalized_shape),
        weight if weight is None or weight.ndim == 1 else weight.flatten(),
        bias if bias is None or bias.ndim == 1 else bias.flatten(), eps)""",
    "batch_norm": f"({_BATCH_NORM}), running_mean, running_var",
    "batch_norm_relu": Fused(
        f"F.relu({_BATCH_NORM}), running_mean, running_var",
        kernel="""tuple(paddle._C_ops.fused_batch_norm_act(
            x, weight, bias, running_mean, running_var, 1 - momentum, eps, 'relu')[:3])""",
        # It wraps cuDNN's persistent kernel, which has these demands.
        when=lambda a: (
            (a.x.dtype, a.x.ndim, a.axis % 4, a.x.shape[-1] % 4) == ("float16", 4, 3, 0)
            and a.training
            and None not in (a.weight, a.bias)
        ),
    ),
    "conv2d": "F.conv2d(x, weight, bias, stride, padding, dilation, groups)",
    "avg_pool2d": """F.avg_pool2d(x, kernel_size, stride, padding, ceil_mode,
        exclusive=not count_include_pad, divisor_override=divisor_override)""",
}


def _window_starts_in_padding(a: Any) -> bool:
    axes = zip(a.x.shape[2:], a.kernel_size, a.stride or a.kernel_size, a.padding, strict=True)
    return a.ceil_mode and any(-((k - n - 2 * p) // s) * s >= n + p for n, k, s, p in axes)


GAPS = (
    FLOAT_PAD_VALUE,
    Gap(
        "sum",
        lambda a: a.dtype == "float64" and a.x.dtype in dtypes.HALVES,
        "dtype is that of the result, and half types are summed in float32 all the same",
    ),
    Gap(
        "softmax log_softmax",
        lambda a: not a.x.ndim and not math.isfinite(a.x.values),
        "the result for a 0-d tensor is a constant by definition",
    ),
    Gap("avg_pool2d", _window_starts_in_padding, "ceil_mode keeps a last window that holds only padding"),
    Gap("batch_norm batch_norm_relu", lambda a: a.running_mean is None, "running statistics are required"),
    Gap(
        "pad",
        lambda a: a.mode != "constant" and len(a.pad) != 2 * (a.x.ndim - 2),
        "this mode needs a batch axis and a channel axis",
    ),
)

CONVENTIONS = (
    Convention(
        "batch_norm batch_norm_relu",
        lambda _: {"biased_running_var": True},
        "the running variance follows the biased variance of the batch",
    ),
    Convention(
        "batch_norm batch_norm_relu layer_norm",
        lambda _: {"float32_attributes": True},
        "epsilon and momentum are declared as float attributes",
    ),
    Convention(
        "sum",
        lambda a: {} if a.x.dtype in ("bool", "int32") else {"dtype": a.dtype or a.x.dtype},
        "only bool and int32 are summed in int64",
    ),
    Convention("prod", lambda a: {"dtype": a.dtype or a.x.dtype}, "the result has the dtype of the input"),
    Convention("argmax", lambda _: {"any_tie": True}, "it is not documented which of several maxima wins"),
)

REFUSALS = (
    Refusal(r"Integer value -?\d+ exceeds int32 range", "the argument is an int32"),
    Refusal(
        r"(?i)\b(rank|ranks|dimensions?|expand_v2|shape)\b",
        "the rank is limited",
        when=lambda a: highest_rank(a) > 6,
    ),
    Refusal(
        r"rank being between|access to dimension",
        "the rank of the result is limited",
        "gather_nd",
        lambda a: a.x.ndim + a.index.ndim > 7,
    ),
    Refusal(r"dimension must be in \[3, 4, 5\]", "padding all but two axes needs rank 3 to 5", "pad"),
    Refusal(r"'paddings' should >= 0", "padding does not crop", "pad", lambda a: min(a.pad) < 0),
    Refusal(r"\(InvalidArgument\)", "x must have an axis", "flip argwhere", lambda a: not a.x.ndim),
    Refusal(r"'begin_norm_axis' .* should be greater than zero", "x must have a batch axis", "layer_norm"),
    Refusal(r"'epsilon' .* should be between", "epsilon is at most 0.001", "layer_norm"),
)

ADAPTER = Adapter(
    name="paddle",
    module="paddle",
    remedy="pip install paddlepaddle setuptools",
    imports="import paddle\nimport paddle.nn.functional as F",
    dtypes=(*dtypes.FLOATS, *dtypes.SIGNED, "uint8", "bool"),
    spellings=SPELLINGS,
    # Paddle takes uint16 for the bits of bfloat16, in both directions.
    upload="""paddle.to_tensor(
        np.array(array.view('uint32') >> 16, 'uint16') if dtype == 'bfloat16' else array)""",
    view="paddle.as_strided(storage, shape, strides, offset * itemsize)",
    dtype_name="str(tensor.dtype).removeprefix('paddle.')",
    download="""np.array(tensor.numpy().astype('uint32') << 16, 'uint32').view('float32')
        if dtype == 'bfloat16' else tensor.numpy()""",
    track="tensor.detach().requires_grad_()",
    backward="paddle.grad(result, inputs, upstream, allow_unused=True)",
    gpus="paddle.device.cuda.device_count()",
    setup=(
        "None if device == 'cpu' else __import__('os').putenv('NVIDIA_TF32_OVERRIDE', '0')",
        "paddle.set_device(device.replace('cuda', 'gpu'))",
    ),
    no_kernel=r"(?s)\(NotFound\).*kernel.*(not registered|fail to fallback)",
    gaps=GAPS,
    conventions=CONVENTIONS,
    refusals=REFUSALS,
)
