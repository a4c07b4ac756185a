"""TensorFlow: the normalisation family."""

from typing import Any

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.norms import norm_is_floored, parameters_broadcast
from fuzzops.adapters.tensorflow.convolution import NHWC, nchw
from fuzzops.adapters.tensorflow.limits import scalars_have_no_axis
from fuzzops.core.dtypes import FORMATS

_STATISTICS = "x, running_mean, running_var, weight, bias, training, momentum, eps, axis"
_CHANNELS = ", ".join(f"padded_shape({name}, [-1], x.ndim - 1)" for name in ("weight", "bias"))


def _only_statistics_differ(a: Any) -> bool:
    channels = a.x.shape[a.axis :][:1]
    return all(tensor.shape == channels for tensor in (a.weight, a.bias) if tensor)


FAMILY = Family(
    spellings={
        **{op: f"tf.nn.{op}(x, dim)" for op in ("softmax", "log_softmax")},
        "batch_norm": f"batch_norm({_STATISTICS})",
        "batch_norm_relu": f"batch_norm({_STATISTICS}, tf.nn.relu)",
        "local_response_norm": nchw(f"tf.nn.lrn({NHWC}, size // 2, k, alpha / size, beta)"),
        "layer_norm": "standardised(x, list(range(-len(normalized_shape), 0)), weight, bias, eps)",
        "instance_norm": f"standardised(x, list(range(2, x.ndim)), {_CHANNELS}, eps)",
        "group_norm": "group_norm(x, num_groups, weight, bias, eps)",
        "normalize": "tf.math.l2_normalize(x, dim, eps**2) if p == 2 else tf.linalg.normalize(x, p, dim)[0]",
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
        Leniency(
            "invalid",
            "batch_norm batch_norm_relu",
            "statistics that are replaced whole are not read",
            lambda a: a.training and a.momentum == 1 and _only_statistics_differ(a),
            source="tf.raw_ops.FusedBatchNormV3: mean and variance are used for inference only",
        ),
        Gap(
            "instance_norm",
            lambda a: a.running_mean is not None,
            "there are no running statistics",
            source="tf.nn.moments",
        ),
        Gap(
            "normalize",
            lambda a: (a.p != 2 or a.eps**2 < FORMATS[a.x.dtype].tiny) and norm_is_floored(a),
            "only the square of an L2 norm has a lower limit",
            source="tf.linalg.normalize, and tf.math.l2_normalize: epsilon",
        ),
        parameters_broadcast("layer_norm group_norm instance_norm"),
    ),
)
