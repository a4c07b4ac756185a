"""PaddlePaddle: the kernels of gradients, which eager mode can call directly."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

_HEADERS = "paddle/phi/kernels"
_INPUT = "paddle.zeros(input_sizes, grad_output.dtype)"
_TABLE = """indices, paddle.zeros([num_weights, grad_output.shape[-1]], grad_output.dtype),
    grad_output, padding_idx"""
_WINDOWS = "list(kernel_size), list(stride or kernel_size), list(padding)"
_FILTERED = "x, weight, grad_output, list(stride), list(padding)"
_TRANSPOSED = f"{_FILTERED}, list(output_padding), [], 'EXPLICIT', groups, list(dilation)"
_CONVOLUTION = f"""(paddle._C_ops.conv2d_transpose_grad({_TRANSPOSED}, 'NCHW') if x.ndim == 4
    else paddle._C_ops.conv3d_transpose_grad({_TRANSPOSED}, 'NCDHW')) if transposed
    else paddle._C_ops.conv2d_grad({_FILTERED}, 'EXPLICIT', list(dilation), groups, 'NCHW') if x.ndim == 4
    else paddle._C_ops.conv3d_grad({_FILTERED}, 'EXPLICIT', groups, list(dilation), 'NCDHW')"""
_RESIZED = """paddle.zeros(input_size, grad_output.dtype), None, None, None, grad_output, 'NCHW', -1,
    *((*output_size, []) if scales_h is None else (-1, -1, [scales_h, scales_w]))"""

_CALLS = {
    "threshold_backward": "thresholded_relu_grad(x, grad_output, threshold, 0.0)",
    "tanh_backward": "tanh_grad(output, grad_output)",
    "sigmoid_backward": "sigmoid_grad(output, grad_output)",
    "gelu_backward": "gelu_grad(x, grad_output, approximate == 'tanh')",
    "silu_backward": "silu_grad(x, F.silu(x), grad_output)",
    "mish_backward": "mish_grad(x, grad_output, 20.0)",
    "softplus_backward": "softplus_grad(x, grad_output, beta, threshold)",
    "logit_backward": "logit_grad(x, grad_output, eps or 0.0)",
    "hardtanh_backward": "hardtanh_grad(x, grad_output, min_val, max_val)",
    "hardswish_backward": "hardswish_grad(x, grad_output)",
    "leaky_relu_backward": "leaky_relu_grad(x, grad_output, negative_slope)",
    "elu_backward": "elu_grad(self_or_result, F.elu(self_or_result, alpha), grad_output, alpha)",
    "softmax_backward_data": "softmax_grad(output, grad_output, dim)",
    "log_softmax_backward_data": "log_softmax_grad(output, grad_output, dim)",
    "nll_loss_backward": """nll_loss_grad(
        x, target, weight, total_weight, grad_output, ignore_index, ('none', 'mean', 'sum')[reduction])""",
    "binary_cross_entropy_backward": "bce_loss_grad(x, target, grad_output)",
    "diagonal_backward": f"diagonal_grad({_INPUT}, grad_output, offset, dim1, dim2)",
    "unfold_backward": """tensor_unfold_grad(
        paddle.zeros(input_sizes, grad_in.dtype), grad_in, dim, size, step)""",
    "max_pool2d_with_indices_backward": f"""max_pool2d_with_index_grad(
        x, indices.astype('int32'), grad_output, {_WINDOWS}, False, False, ceil_mode)""",
    # The second operand is the forward's result, of which an average needs only the shape.
    "avg_pool2d_backward": f"""pool2d_grad(x, grad_output, grad_output, {_WINDOWS},
        ceil_mode, not count_include_pad, 'NCHW', 'avg', False, False, 'EXPLICIT')""",
    "adaptive_avg_pool2d_backward": """pool2d_grad(x, grad_output, grad_output, list(grad_output.shape[2:]),
        [1, 1], [0, 0], False, True, 'NCHW', 'avg', False, True, 'EXPLICIT')""",
    "upsample_nearest2d_backward": f"nearest_interp_grad({_RESIZED}, 'nearest', False, 0)",
    "upsample_bilinear2d_backward": f"bilinear_interp_grad({_RESIZED}, 'bilinear', align_corners, 0)",
}

FAMILY = Family(
    spellings={
        **{op: f"paddle._C_ops.{call}" for op, call in _CALLS.items()},
        "embedding_dense_backward": f"""paddle._C_ops.embedding_with_scaled_gradient_grad({_TABLE})
        if scale_grad_by_freq else paddle._C_ops.embedding_grad({_TABLE}, False)""",
        "convolution_backward": f"""[
        gradient for gradient, wanted in zip({_CONVOLUTION}, output_mask, strict=False) if wanted]""",
    },
    variants={
        "threshold_backward": [
            Variant("as relu_grad", "paddle._C_ops.relu_grad(x, grad_output)", lambda a: a.threshold == 0)
        ],
        "silu_backward": [Variant("as swish_grad", "paddle._C_ops.swish_grad(x, grad_output)")],
    },
    exemptions=(
        Convention(
            "logit_backward",
            lambda _: {"eps": None},
            "an eps of zero does not clamp",
            lambda a: a.eps == 0,
            source="paddle.logit",
        ),
        Gap(
            "elu_backward",
            lambda a: a.is_result or (a.scale, a.input_scale) != (1, 1),
            "it takes the input, and no scales",
            source=f"{_HEADERS}/activation_grad_kernel.h: EluGradKernel",
        ),
        Gap(
            "binary_cross_entropy_backward",
            lambda a: a.weight or a.reduction,
            "the kernel has no weight and no reduction",
            source=f"{_HEADERS}/bce_loss_grad_kernel.h",
        ),
        Gap(
            "upsample_nearest2d_backward upsample_bilinear2d_backward",
            lambda a: min(a.output_size) < 0,
            "a negative size means that none is given",
            source="paddle.nn.functional.interpolate, whose out_h and out_w are -1 beside a scale",
        ),
        Gap(
            "nll_loss_backward",
            lambda a: a.x.ndim < 2,
            "it takes a batch",
            source="paddle.nn.functional.nll_loss: the input has the shape [N, C]",
        ),
        Gap(
            "convolution_backward",
            lambda a: a.output_mask[2] or a.x.ndim == 3 or 1 in map(len, (a.stride, a.padding, a.dilation)),
            "the kernels have no bias, and take two or three axes with a number for each",
            source=f"{_HEADERS}/conv_grad_kernel.h and conv_transpose_grad_kernel.h",
        ),
        Gap(
            "max_pool2d_with_indices_backward avg_pool2d_backward adaptive_avg_pool2d_backward",
            lambda a: a.x.ndim == 3,
            "it takes a batch",
            source="paddle.nn.functional.avg_pool2d and max_pool2d: the input is a 4-D tensor",
        ),
        Gap(
            "max_pool2d_with_indices_backward avg_pool2d_backward",
            lambda a: set(getattr(a, "dilation", ())) - {1} or getattr(a, "divisor_override", None),
            "the kernels have no dilation and no divisor",
            source=f"{_HEADERS}/pool_grad_kernel.h",
        ),
    ),
)
