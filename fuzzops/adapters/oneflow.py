"""OneFlow."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import FLOAT_PAD_VALUE, Adapter, Convention, Fused, Gap, Refusal, highest_rank

_NORMALIZATION = """moving_mean=running_mean, moving_variance=running_var,
    gamma=weight, beta=bias, axis=axis % x.ndim, epsilon=eps, momentum=momentum, is_training=training"""
_STATISTICS = "running_mean, running_var, weight, bias, training, momentum, eps"
# The CPU kernels implement axis 1 only. Elsewhere a missing weight or bias is made up for axis 1 only.
_BATCH_NORM = f"""(F.batch_norm(x, {_STATISTICS}) if axis % x.ndim == 1
    else F.batch_norm(x.transpose(axis, 1), {_STATISTICS}).transpose(axis, 1)
        if device == 'cpu' or weight is None or bias is None
    else flow._C.normalization(x, {_NORMALIZATION}))"""


def _with_statistics(result: str) -> str:
    return f"{result} if running_mean is None else ({result}, running_mean, running_var)"


SPELLINGS: dict[str, str | Fused] = {
    "tril": "flow.tril(x, diagonal)",
    "triu": "flow.triu(x, diagonal)",
    "diag": "flow.diag(x, diagonal)",
    "fused_scale_tril": Fused(
        """flow.tril(x * scale, diagonal) if fill_value == 0 else flow.masked_fill(
        x * scale, flow.tril(flow.ones(x.shape[-2:], device=device), diagonal) == 0, fill_value)""",
        kernel="flow._C.fused_scale_tril(x, diagonal, fill_value, scale)",
    ),
    "masked_fill": "flow.masked_fill(x, mask, value)",
    # A bare scalar would be taken as float64 or int64.
    "where": """flow.where(condition,
        flow.tensor(x, dtype=other.dtype, device=device) if isinstance(x, (int, float)) else x,
        flow.tensor(other, dtype=x.dtype, device=device) if isinstance(other, (int, float)) else other)""",
    "pad": "F.pad(x, list(pad), mode, value)",
    "slice": "x[tuple(map(slice, start, stop, step))]",
    "assign": "x.clone() if out is None else (out.copy_(x), out)[1]",
    "flip": "flow.flip(x, list(dims))",
    "roll": "flow.roll(x, shifts) if dims is None else flow.roll(x, shifts, dims)",
    "gather": "flow.gather(x, dim, index)",
    "index_select": "flow.index_select(x, dim, index)",
    "gather_nd": "flow.gather_nd(x, index)",
    "argwhere": "flow.argwhere(x, dtype=getattr(flow, dtype))",
    "empty": """(new := flow.empty(shape, dtype=getattr(flow, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
    "cast": "flow.cast(x, getattr(flow, dtype))",
    "cast_scale": Fused("flow.cast(x, getattr(flow, dtype)) * scale"),
    "add": "flow.add(x, other) if alpha == 1 else flow.add(x, other, alpha=alpha)",
    "mul": "flow.mul(x, other)",
    "div": """flow.floor_divide(x, other) if rounding_mode == 'floor'
        else flow._C.trunc_divide(x, other) if rounding_mode == 'trunc' else flow.div(x, other)""",
    "remainder": "flow.fmod(x, other)",
    "maximum": "flow.maximum(x, other)",
    **{name: f"flow.{name}(x)" for name in ("abs", "sqrt", "exp", "tanh", "relu")},
    **{
        name: f"flow.{name}(x) if dim is None else flow.{name}(x, dim, keepdim)"
        for name in ("sum", "mean", "prod")
    },
    "amax": "flow.amax(x, dim, keepdim)",
    "argmax": "flow.argmax(x, dim, keepdim)",
    "cumsum": "flow.cumsum(x, dim)",
    "matmul": """flow.matmul(x, other, transpose_a=transpose_x, transpose_b=transpose_other)
        if transpose_x or transpose_other else flow.matmul(x, other)""",
    "bias_add": Fused(
        "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))",
        kernel="flow._C.bias_add(x, bias, axis=1 if data_format == 'NCHW' else x.ndim - 1)",
    ),
    "softmax": "flow.softmax(x, dim)",
    "log_softmax": "flow.log_softmax(x, dim)",
    "layer_norm": "F.layer_norm(x, normalized_shape, weight, bias, eps)",
    "batch_norm": _with_statistics(_BATCH_NORM),
    "batch_norm_relu": Fused(
        _with_statistics(f"flow.relu({_BATCH_NORM})"),
        kernel=_with_statistics(f"flow._C.normalization_add_relu(x, {_NORMALIZATION})"),
        when=lambda a: None not in (a.weight, a.bias) and (a.axis % a.x.ndim == 1 or a.device != "cpu"),
    ),
    "conv2d": "F.conv2d(x, weight, bias, stride, padding, dilation, groups)",
    "avg_pool2d": """F.avg_pool2d(x, kernel_size, stride, padding, ceil_mode, count_include_pad,
        divisor_override or 0)""",
}

GAPS = (
    FLOAT_PAD_VALUE,
    Gap("sum mean prod cumsum softmax log_softmax", lambda a: a.dtype, "there is no dtype argument"),
    Gap("sum mean prod argmax", lambda a: a.dim is None and a.keepdim, "keepdim needs an axis"),
    Gap("masked_fill", lambda a: not isinstance(a.value, (int, float)), "the value must be a scalar"),
    Gap("gather_nd", lambda a: (a.index.values < 0).any(), "negative indices are not documented"),
    Gap("add mul", lambda a: isinstance(a.other, bool), "a Python bool is taken as an integer"),
    Gap(
        "div",
        lambda a: a.rounding_mode and getattr(a.other, "shape", a.x.shape) != a.x.shape,
        "division with rounding does not broadcast",
    ),
    Gap(
        "matmul",
        lambda a: (a.transpose_x or a.transpose_other) and 1 in (a.x.ndim, a.other.ndim),
        "the transpose flags are for two matrices",
    ),
    Gap("conv2d", lambda a: isinstance(a.padding, str), "the padding must be numbers"),
)

CONVENTIONS = (
    Convention("remainder", lambda _: {"like_fmod": True}, "there is only fmod, which % calls too"),
    Convention(
        "batch_norm batch_norm_relu",
        lambda _: {"float32_attributes": True},
        "epsilon and momentum are declared as float attributes",
    ),
    Convention(
        "prod", lambda a: {} if a.x.dtype == "bool" else {"dtype": a.x.dtype}, "integers keep their dtype"
    ),
    Convention("argmax", lambda _: {"any_tie": True}, "it is not documented which of several maxima wins"),
)

REFUSALS = (
    Refusal(r"padding are not supported for now", "this mode is not implemented at this rank", "pad"),
    Refusal(r"Step must be greater than zero", "there are no negative steps", "slice"),
    Refusal(r"Input tensor dim must greater than normalized dim", "x must have a batch axis", "layer_norm"),
    Refusal(r"number of dims don't match", "x must have an axis", "argmax", lambda a: not a.x.ndim),
    Refusal(r"map::at|\(\d+ vs 8\)", "the rank is limited", when=lambda a: highest_rank(a) > 6),
    Refusal(
        r"\(1 vs 2\)", "two vectors are not multiplied", "matmul", lambda a: a.x.ndim == a.other.ndim == 1
    ),
    Refusal(
        r"Only support floating or integral|should be floating, bool or integral|mean of floating types",
        "bfloat16 does not count as a float",
        when=lambda a: a.x.dtype == "bfloat16",
    ),
    Refusal(
        r"InferDataType Failed",
        "half inputs do not take float32 parameters here",
        "batch_norm batch_norm_relu",
        lambda a: a.x.dtype in dtypes.HALVES,
    ),
)

ADAPTER = Adapter(
    name="oneflow",
    module="oneflow",
    remedy="fuzzops env add oneflow",
    imports="import oneflow as flow\nimport oneflow.nn.functional as F",
    dtypes=(*dtypes.FLOATS, "int32", "int64", "int8", "uint8", "bool"),
    spellings=SPELLINGS,
    upload="""flow.tensor(array, device=device).to(flow.bfloat16) if dtype == 'bfloat16'
        else flow.tensor(array, device=device)""",
    view="flow.as_strided(storage, shape, strides, offset)",
    dtype_name="str(tensor.dtype).removeprefix('oneflow.')",
    download="tensor.detach().numpy()",
    track="tensor.requires_grad_()",
    # flow.autograd.grad raises for an input that the result does not depend on.
    backward="(result.requires_grad and result.backward(upstream), [leaf.grad for leaf in inputs])[1]",
    gpus="flow.cuda.device_count()",
    setup=("None if device == 'cpu' else __import__('os').putenv('NVIDIA_TF32_OVERRIDE', '0')",),
    # Naming the frames of a failed check takes a third of a second.
    variables={"GLOG_symbolize_stacktrace": "false"},
    no_kernel=r"Cannot find the kernel matching",
    gaps=GAPS,
    conventions=CONVENTIONS,
    refusals=REFUSALS,
    # 0.9.0 is the last release. It does not import without cuDNN and cuBLAS, even for the CPU.
    requirements=(
        "oneflow==0.9.0",
        "numpy<1.24",
        "nvidia-cudnn-cu11==8.5.0.96",
        "nvidia-cublas-cu11==11.10.3.66",
    ),
    python="3.10",
    machines=("Linux x86_64",),
)
