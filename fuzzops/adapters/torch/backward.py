"""PyTorch: ATen's backward ops, and the norms that return their statistics, called directly."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import HALVES, accumulator
from fuzzops.core.probes import METADATA, OUT

_POOL = "grad_output, x, kernel_size, stride, padding"
_LOSS = "grad_output, x, target"
_SIZES = "x.shape[0], x.shape[1], torch.Size(x.shape[2:]).numel(), group"
_BATCH_NORM = "x, weight, bias, running_mean, running_var"

# These have an overload that writes to `grad_input`.
_WRITING = {
    "threshold_backward": "grad_output, x, threshold",
    "tanh_backward": "grad_output, output",
    "sigmoid_backward": "grad_output, output",
    "gelu_backward": "grad_output, x, approximate=approximate",
    "silu_backward": "grad_output, x",
    "softplus_backward": "grad_output, x, beta, threshold",
    "glu_backward": "grad_output, x, dim",
    "logit_backward": "grad_output, x, eps",
    "hardtanh_backward": "grad_output, x, min_val, max_val",
    "hardsigmoid_backward": "grad_output, x",
    "leaky_relu_backward": "grad_output, x, negative_slope, self_is_result",
    "elu_backward": "grad_output, alpha, scale, input_scale, is_result, self_or_result",
    "mse_loss_backward": f"{_LOSS}, reduction",
    "smooth_l1_loss_backward": f"{_LOSS}, reduction, beta",
    "huber_loss_backward": f"{_LOSS}, reduction, delta",
    "binary_cross_entropy_backward": f"{_LOSS}, weight, reduction",
    "nll_loss_backward": f"{_LOSS}, weight, reduction, ignore_index, total_weight",
    "max_pool2d_with_indices_backward": f"{_POOL}, dilation, ceil_mode, indices",
    "avg_pool2d_backward": f"{_POOL}, ceil_mode, count_include_pad, divisor_override",
    "upsample_nearest2d_backward": "grad_output, output_size, input_size, scales_h, scales_w",
    "upsample_bilinear2d_backward": "grad_output, output_size, input_size, align_corners, scales_h, scales_w",
    "reflection_pad2d_backward": "grad_output, x, padding",
    "replication_pad2d_backward": "grad_output, x, padding",
    "_softmax_backward_data": "grad_output, output, dim, grad_output.dtype",
}
_PLAIN = {
    "mish_backward": "grad_output, x",
    "hardswish_backward": "grad_output, x",
    "native_dropout_backward": "grad_output, mask, scale",
    "_log_softmax_backward_data": "grad_output, output, dim, grad_output.dtype",
    "_masked_softmax_backward": "grad_output, output, mask, dim",
    "_scaled_dot_product_flash_attention_for_cpu_backward": """grad_out, query, key, value, out, logsumexp,
        dropout_p, is_causal, attn_mask=attn_mask, scale=scale""",
    "_adaptive_avg_pool2d_backward": "grad_output, x",
    "embedding_dense_backward": "grad_output, indices, num_weights, padding_idx, scale_grad_by_freq",
    "slice_backward": "grad_output, input_sizes, dim, start, end, step",
    "select_backward": "grad_output, input_sizes, dim, index",
    "unfold_backward": "grad_in, input_sizes, dim, size, step",
    "diagonal_backward": "grad_output, input_sizes, offset, dim1, dim2",
    "native_layer_norm": "x, normalized_shape, weight, bias, eps",
    "native_group_norm": f"x, weight, bias, {_SIZES}, eps",
}
_MASKED = {
    "native_layer_norm_backward": "grad_out, x, normalized_shape, mean, rstd, weight, bias",
    "native_group_norm_backward": f"grad_out, x, mean, rstd, weight, {_SIZES}",
    "native_batch_norm_backward": """grad_out, x, weight, running_mean, running_var,
        save_mean, save_invstd, train, eps""",
    "convolution_backward": """grad_output, x, weight, grad_output.shape[1:2],
        stride, padding, dilation, transposed, output_padding, groups""",
}


def _call(name: str, arguments: str) -> str:
    return f"torch.ops.aten.{name}({arguments})"


def _wanted(name: str) -> str:
    """A backend may compute a gradient that the mask does not ask for."""
    results = _call(name, f"{_MASKED[name]}, output_mask")
    return f"[gradient for gradient, wanted in zip({results}, output_mask, strict=True) if wanted]"


def _batch_norm(name: str, arguments: str) -> str:
    """What it saves outside of training depends on the device."""
    results = f"{_call(name, arguments)}[: 3 if training else 1]"
    return f"{results} if running_mean is None else (*{results}, running_mean, running_var)"


def _tracks(a: Any) -> bool:
    return a.running_mean is not None


def _saves_another_dtype(a: Any) -> bool:
    saved = getattr(a, "mean", None) or getattr(a, "save_mean", None)
    parameters = (getattr(a, name, None) for name in ("weight", "bias", "running_mean", "x"))
    due = next(filter(None, parameters)).dtype if a.device == "cpu" else accumulator(a.x.dtype)
    return saved is not None and saved.dtype != due


_STATISTICS_SOURCE = """native_layer_norm in torch/_refs and native_batch_norm_helper in torch/_decomp
    convert the statistics from float32 only on the CPU"""

FAMILY = Family(
    spellings={
        **{name.lstrip("_"): _call(name, arguments) for name, arguments in (_WRITING | _PLAIN).items()},
        **{name: _wanted(name) for name in _MASKED},
        "native_batch_norm": _batch_norm("native_batch_norm", f"{_BATCH_NORM}, training, momentum, eps"),
    },
    out="log_softmax_backward_data",
    variants={
        **{
            name.lstrip("_"): [Variant(OUT, _call(name, f"{arguments}, grad_input=out"))]
            for name, arguments in _WRITING.items()
        },
        "convolution_backward": [
            Variant(
                "without oneDNN",
                f"""torch.backends.mkldnn.flags(False, None, None, None)(
                lambda: {_wanted("convolution_backward")})()""",
            )
        ],
        "native_batch_norm": [
            Variant(
                "as _native_batch_norm_legit",
                _batch_norm("_native_batch_norm_legit", f"{_BATCH_NORM}, training, momentum, eps"),
                _tracks,
            ),
            Variant(
                "as _batch_norm_with_update",
                _batch_norm("_batch_norm_with_update", f"{_BATCH_NORM}, momentum, eps"),
                lambda a: a.training and _tracks(a),
            ),
        ],
    },
    exemptions=(
        Gap(
            "native_layer_norm_backward native_batch_norm_backward",
            _saves_another_dtype,
            "the forward saves its statistics in another dtype on this device",
            source=_STATISTICS_SOURCE,
        ),
        Leniency(
            METADATA,
            "native_layer_norm native_batch_norm",
            "the statistics of a half type are float32 on the meta device, which is not the CPU",
            lambda a: "meta tensors" in a.probe,
            devices="cpu",
            dtypes=HALVES,
            source=_STATISTICS_SOURCE,
        ),
        Convention(
            "native_layer_norm native_batch_norm",
            lambda _: {"wide_statistics": True},
            "the statistics of a half type are float32",
            devices="cuda",
            source=_STATISTICS_SOURCE,
        ),
    ),
)
