"""TensorFlow: losses. Outside Keras, the simplest are only in `tf.compat.v1.losses`."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.convolution import NHWC
from fuzzops.core.dtypes import FORMATS

_EACH = "loss_collection=None, reduction='none'"
_ABSOLUTE = f"tf.compat.v1.losses.absolute_difference(target, x, {_EACH})"


def _reduced(losses: str) -> str:
    return f"({losses}) if reduction == 'none' else getattr(tf.math, 'reduce_' + reduction)({losses})"


FAMILY = Family(
    spellings={
        "cross_entropy": _reduced(
            f"tf.nn.sparse_softmax_cross_entropy_with_logits(target, x if x.ndim <= 2 else {NHWC})"
        ),
        "binary_cross_entropy_with_logits": _reduced(
            """tf.nn.sigmoid_cross_entropy_with_logits(target, x) if pos_weight is None
            else tf.nn.weighted_cross_entropy_with_logits(target, x, pos_weight)"""
        ),
        "mse_loss": _reduced("tf.math.squared_difference(x, target)"),
        "l1_loss": _reduced(_ABSOLUTE),
        "huber_loss": _reduced(f"tf.compat.v1.losses.huber_loss(target, x, delta=delta, {_EACH})"),
        "smooth_l1_loss": _reduced(
            f"tf.compat.v1.losses.huber_loss(target, x, 1 / beta, beta, {_EACH}) if beta else {_ABSOLUTE}"
        ),
        "binary_cross_entropy": _reduced(
            f"tf.compat.v1.losses.log_loss(target, x, 1.0 if weight is None else weight, 0.0, {_EACH})"
        ),
    },
    exemptions=(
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
        Gap(
            "l1_loss huber_loss smooth_l1_loss binary_cross_entropy",
            dtypes="!float32",
            reason="it computes in float32",
            source="tf.compat.v1.losses.huber_loss and the like: the result is a float Tensor",
        ),
        Gap(
            "binary_cross_entropy",
            lambda a: not ((a.x.values >= FORMATS["float32"].tiny) & (a.x.values < 1)).all(),
            "the logarithms have no lower limit",
            source="tf.compat.v1.losses.log_loss: epsilon",
        ),
        Gap(
            "binary_cross_entropy",
            lambda a: a.weight and a.weight.ndim not in (0, a.x.ndim),
            "the weights are one number or have the rank of x",
            source="tf.compat.v1.losses.log_loss: weights",
        ),
        Leniency(
            "invalid",
            "huber_loss smooth_l1_loss binary_cross_entropy",
            "the formula is given for any numbers",
            breaks("range"),
            source="tf.compat.v1.losses.huber_loss and log_loss, which give delta and labels no range",
        ),
    ),
)
