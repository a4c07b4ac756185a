"""TensorFlow: the normalisation family, and losses."""

from typing import Any

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.convolution import NHWC, nchw
from fuzzops.adapters.tensorflow.limits import scalars_have_no_axis

_STATISTICS = "x, running_mean, running_var, weight, bias, training, momentum, eps, axis"


def _reduced(losses: str) -> str:
    return f"({losses}) if reduction == 'none' else getattr(tf.math, 'reduce_' + reduction)({losses})"


def _only_statistics_differ(a: Any) -> bool:
    channels = a.x.shape[a.axis :][:1]
    return all(tensor.shape == channels for tensor in (a.weight, a.bias) if tensor)


FAMILY = Family(
    spellings={
        **{op: f"tf.nn.{op}(x, dim)" for op in ("softmax", "log_softmax")},
        "batch_norm": f"batch_norm({_STATISTICS})",
        "batch_norm_relu": f"batch_norm({_STATISTICS}, tf.nn.relu)",
        "local_response_norm": nchw(f"tf.nn.lrn({NHWC}, size // 2, k, alpha / size, beta)"),
        "cross_entropy": _reduced(
            f"tf.nn.sparse_softmax_cross_entropy_with_logits(target, x if x.ndim <= 2 else {NHWC})"
        ),
        "binary_cross_entropy_with_logits": _reduced(
            """tf.nn.sigmoid_cross_entropy_with_logits(target, x) if pos_weight is None
            else tf.nn.weighted_cross_entropy_with_logits(target, x, pos_weight)"""
        ),
    },
    exemptions=(
        scalars_have_no_axis("softmax log_softmax"),
        Gap(
            "softmax log_softmax",
            lambda a: a.dtype not in (None, a.x.dtype),
            "there is no result dtype",
            source="tf.nn.softmax and tf.nn.log_softmax",
        ),
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.x.ndim > 5,
            "the kernel takes up to five axes",
            source="tf.raw_ops.FusedBatchNormV3: data_format",
        ),
        Gap(
            "local_response_norm",
            lambda a: a.x.ndim != 4 or a.size % 2 == 0 or a.size < 0,
            "it takes images, and a window with a centre",
            source="tf.nn.lrn",
        ),
        Gap(
            "cross_entropy binary_cross_entropy_with_logits",
            lambda a: a.weight,
            "there are no weights",
            source="tf.nn.sparse_softmax_cross_entropy_with_logits and sigmoid_cross_entropy_with_logits",
        ),
        Gap(
            "cross_entropy",
            lambda a: not a.target or a.label_smoothing or (a.target.values == a.ignore_index).any(),
            "it takes one class for each sample, and ignores none",
            source="tf.nn.sparse_softmax_cross_entropy_with_logits",
        ),
        Leniency(
            "invalid",
            "batch_norm batch_norm_relu",
            "statistics that are replaced whole are not read",
            lambda a: a.training and a.momentum == 1 and _only_statistics_differ(a),
            source="tf.raw_ops.FusedBatchNormV3: mean and variance are used for inference only",
        ),
    ),
)
