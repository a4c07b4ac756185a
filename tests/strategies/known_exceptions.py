"""Where test_catalogue.py expects less, and why. A trigger of the shipped corpus needs no line here."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.features import features


def _reasons(listed):
    return {op: reason for reason, ops in listed.items() for op in ops.split()}


_SAMPLERS = """rand randn randint randperm uniform normal log_normal exponential cauchy geometric bernoulli
    poisson multinomial"""

NO_VALUES = _reasons({"its values are unspecified": "empty_like"})

NO_GRADIENT = _reasons(
    {
        "it gives bools": """all any eq ne lt le gt ge equal isclose allclose isnan isinf isfinite isposinf
            isneginf signbit logical_and logical_or logical_xor logical_not isin isreal""",
        "it gives indices or counts": """argmax argmin argsort argwhere count_nonzero searchsorted""",
        "it gives coordinates or the counts of bins": """nonzero_static unravel_index tril_indices
            triu_indices histc histogram histogramdd""",
        "it takes only integers": """bitwise_and bitwise_or bitwise_xor bitwise_not bitwise_left_shift
            bitwise_right_shift gcd lcm one_hot""",
        "it has quantised operands or results": """int_mm weight_int8pack_mm weight_int4pack_mm scaled_mm
            quantize_per_tensor quantize_per_channel dequantize dequantize_per_channel""",
        "its gradient passes straight through its steps": """fake_quantize_per_tensor_affine
            fake_quantize_per_channel_affine""",
        "it reads no tensor's values": """arange linspace logspace eye full zeros ones empty zeros_like
            ones_like full_like empty_like""",
        "it is a window function": """hann_window hamming_window bartlett_window blackman_window kaiser_window
            cosine_window gaussian_window exponential_window general_cosine_window general_hamming_window
            nuttall_window""",
        "it gives a rank": "matrix_rank",
        "no framework differentiates these packed factors": "geqrf ldl_factor ldl_solve",
        "it draws from a law that is not differentiated": _SAMPLERS,
        "it updates parameters or their gradients in place": """sgd adam adamw adagrad rmsprop adadelta
            adamax clip_grad_norm clip_grad_value amp_foreach_non_finite_check_and_unscale""",
        "it is a backward, whose derivative is the second one of its forward": " ".join(
            op.name for op in catalogue.ops().values() if op.family == "backward"
        ),
        "Paddle defines it without a gradient": """sequence_mask shard_index accuracy gather_tree clip_by_norm
            prior_box box_coder yolo_box gaussian""",
        "its reference has no derivative": "floor_divide nextafter unique unique_consecutive bincount",
    }
)

NEVER_PASSES = {
    ("paddle", "rms_norm", ""): "there is no kernel for the CPU",
    ("paddle", "geometric", ""): "every call has a known bug",
    **{("oneflow", f"dropout{rank}d", ""): "it rejects every valid probability" for rank in (1, 2, 3)},
    **{
        ("paddle", f"bitwise_{name}", "out="): "eager mode leaves the documented `out` unwritten"
        for name in ("and", "or", "xor", "not", "left_shift", "right_shift")
    },
}
"""By framework, op and variant."""


class Bug(NamedTuple):
    """Calls that a framework gets wrong: those with all the features of `trigger`, for which `when` holds."""

    ops: str
    trigger: tuple[str, ...]
    reason: str
    when: Callable = lambda _: True

    def covers(self, case):
        return (
            case.op in self.ops.split()
            and features(case) >= set(self.trigger)
            and self.when(SimpleNamespace(**case.args))
        )


def _repeats_a_label(a):
    return any(len(set(labels)) < len(labels) for labels in (a.x_labels, a.y_labels, a.z_labels))


def _leaves_one_pixel(a):
    return 1 in (a.size or np.floor(np.multiply(a.x.shape[2:], a.scale_factor)))


def _has_a_0d_float(a):
    return any(
        getattr(operand, "shape", None) == () and "float" in operand.dtype for operand in (a.x, a.other)
    )


def _has_two_shapes(a):
    return len({operand.shape for operand in (a.x, a.other) if hasattr(operand, "shape")}) > 1


def _has_a_mask_of_one(a):
    return any(getattr(item, "dtype", "") == "bool" and item.size == 1 for item in a.key)


def _window_starts_in_padding(a):
    axes = zip(a.x.shape[2:], a.kernel_size, a.stride or a.kernel_size, a.padding, strict=False)
    return any(-((k - n - 2 * p) // s) * s >= n + p for n, k, s, p in axes)


_CHANNELS_LAST = "with channels last"

BUGS = {
    "torch": (
        Bug(
            "clamp",
            ("gradient of min", "gradient of max", "broadcasting"),
            "backward raises if max has more elements than x and min together",
        ),
        Bug(
            "cond",
            ("gradient of x",),
            "backward raises for every norm that needs an inverse, as shipped for one",
            lambda a: a.p not in (2, -2),
        ),
        Bug(
            "ldl_solve",
            (),
            "it reads past pivots that broadcast, as shipped for negative ones",
            lambda a: np.broadcast_shapes(a.x.shape[:-2], a.other.shape[:-2]) != a.x.shape[:-2],
        ),
        Bug("matrix_exp", ("a strided view", "rank 3+"), "it views its batch axes as one, as shipped"),
        Bug("int_mm", ("a strided view",), "it gives unwritten memory, as shipped for determinism"),
        Bug(
            """native_layer_norm_backward native_batch_norm_backward native_group_norm_backward
            native_group_norm native_batch_norm scaled_dot_product_flash_attention_for_cpu_backward""",
            ("a strided view",),
            "the kernels take any of several operands to be contiguous, as shipped for one of them",
        ),
        Bug(
            "native_group_norm",
            ("gradient of bias",),
            "it raises, as shipped for its backward",
            lambda a: not a.weight,
        ),
        Bug("heaviside", ("gradient of other",), "it has no backward, as shipped for x"),
        Bug("index_reduce", ("include_self", "int32 indices"), "it wants int64, as shipped for x's gradient"),
        Bug("sinh", ("large values",), "it overflows early, as shipped for cosh"),
        Bug("group_norm", (_CHANNELS_LAST, "large values"), "the variance cancels, as shipped for a view"),
        Bug("lstsq", ("zero",), "the default driver is at times wrong, as shipped for a batch"),
    ),
    "paddle": (
        Bug("cov", ("large values",), "it cancels without weights too"),
        Bug("slice_scatter", ("negative dim",), "it can damage the heap, and so later calls"),
        Bug("geometric", (), "it gives fractions below 1, as shipped for the distribution check"),
        Bug("mul", ("out=", "mixed dtypes"), "`out` is left unwritten when an operand is promoted"),
        Bug("nll_loss", ("ignore_index",), "an ignored sample can crash a sum too, as shipped for a mean"),
        Bug("nll_loss", ("negative indices",), "so can one that the default ignore_index names"),
        Bug("cross_entropy", ("probabilities", "large values"), "log-probabilities are clipped at -64"),
        Bug(
            "cross_entropy",
            ("probabilities", "rank 3+"),
            "soft labels are weighed and smoothed along the last axis",
            lambda a: a.weight is not None or a.label_smoothing,
        ),
        Bug("einsum", (), "it can raise for a repeated label, with one operand too", _repeats_a_label),
        Bug(
            "fftshift",
            (),
            "it raises for a single axis and for the axis -1, as shipped for ifftshift",
            lambda a: np.size(a.x.shape if a.dim is None else a.dim) == 1 or -1 in np.ravel(a.dim),
        ),
        Bug("interpolate", (), "an axis of one pixel samples at its start, in any mode", _leaves_one_pixel),
        Bug("avg_pool2d avg_pool3d", ("divisor_override",), "it rescales the mean, also of a cut window"),
        Bug("lstsq", ("zero",), "the default driver is at times wrong, as shipped for a batch"),
        Bug(
            "avg_pool1d avg_pool2d avg_pool3d max_pool1d max_pool2d max_pool3d",
            ("ceil_mode",),
            "a last window outside the input is kept, at any rank and in any layout",
            _window_starts_in_padding,
        ),
        Bug("igamma igammac", (), "it reads past an operand that is to be broadcast", _has_two_shapes),
        Bug("igammac", ("zero",), "a shape of zero gives 1, as shipped for igamma"),
        Bug(
            "upsample_bilinear2d_backward",
            (),
            "an axis of one pixel samples at its start, as shipped for interpolate",
            lambda a: 1 in a.output_size,
        ),
        Bug("allclose", (), "it broadcasts no axis of length 1 either", _has_two_shapes),
        Bug("getitem", (), "a mask of one element can give the wrong shape", _has_a_mask_of_one),
    ),
    "oneflow": (
        Bug(
            "div floor_divide",
            (),
            "a division with any rounding takes only equal shapes",
            lambda a: getattr(a, "rounding_mode", "floor") and _has_two_shapes(a),
        ),
        Bug("sub ne", ("mixed dtypes",), "a 0-d float does not promote integers or bools", _has_a_0d_float),
        Bug("normalize", ("small values",), "it divides by at least the root of eps, the default one too"),
        Bug(
            "layer_norm batch_norm batch_norm_relu",
            (),
            "weight and bias are ignored unless both are given",
            lambda a: (a.weight is None) != (a.bias is None),
        ),
        Bug("batch_norm_relu", ("training", "large values"), "the variance cancels, at rank 2 too"),
        Bug("max_pool2d", (_CHANNELS_LAST, "ceil_mode"), "a window outside is kept, at any stride"),
        Bug(
            "stft",
            (),
            "a two-sided spectrum of odd length is wrong",
            lambda a: a.onesided is False and a.n_fft % 2,
        ),
        Bug("topk", ("zero k",), "it segfaults"),
        Bug("max_pool1d", (), "it aborts without a batch axis", lambda a: a.x.ndim == 2),
        Bug("max_pool2d", (), "it aborts without a batch axis", lambda a: a.x.ndim == 3),
        Bug("max_pool3d", (), "it aborts without a batch axis", lambda a: a.x.ndim == 4),
        Bug("pad", ("mode=reflect", "rank 5+"), "three axes are not padded, as shipped for replicate"),
        Bug(
            "one_hot",
            ("int32 indices",),
            "it at times infers a wrong number of classes, as shipped for determinism",
            lambda a: a.num_classes < 0,
        ),
    ),
    "jax": (
        Bug("matrix_rank", ("an empty tensor",), "it takes the largest of no singular values"),
        Bug("tensorsolve", ("dims",), "it moves the axes wrongly"),
        Bug("lu", ("rank 3+",), "it raises for a batch, as shipped"),
    ),
    "tensorflow": (Bug("bessel_y1", ("zero",), "it is NaN at zero, as shipped for a subnormal"),),
    "onnxruntime": (
        Bug(
            "scaled_dot_product_attention",
            ("attn_mask",),
            "it rejects a mask that broadcasts along the queries, as shipped for a bias",
            lambda a: a.attn_mask.shape[-2:] != (a.x.shape[-2], a.key.shape[-2]),
        ),
    ),
}
