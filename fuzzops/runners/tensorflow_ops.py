"""TensorFlow: bringing arguments into the layouts that its ops take."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf


def swap_axes(x: Any, first: int, second: int) -> Any:
    order = list(range(x.shape.rank))
    order[first], order[second] = order[second], order[first]
    return tf.transpose(x, order)


def move_axis(x: Any, source: int, destination: int) -> Any:
    order = list(range(x.shape.rank))
    order.insert(order[destination], order.pop(source))
    return tf.transpose(x, order)


def on_last_axis(function: Callable[[Any], Any], x: Any, dim: int) -> Any:
    results = function(swap_axes(x, dim, -1))
    if isinstance(results, tuple):
        return tuple(swap_axes(result, dim, -1) for result in results)
    return swap_axes(results, dim, -1)


def conv_transpose(
    x: Any,
    filters: Any,
    stride: Sequence[int],
    padding: Sequence[int],
    output_padding: Sequence[int],
    dilation: Sequence[int],
) -> Any:
    """Channels come last. Not every rank takes an explicit padding, so the result is cropped."""
    shape, kernel = tf.unstack(tf.shape(x)), tf.unstack(tf.shape(filters))
    axes = zip(shape[1:-1], kernel[:-2], stride, output_padding, dilation, strict=True)
    sizes = [(n - 1) * step + gap * (k - 1) + 1 + extra for n, k, step, extra, gap in axes]
    wanted = tf.stack([shape[0], *sizes, kernel[-2]])
    result = tf.nn.conv_transpose(x, filters, wanted, list(stride), "VALID", dilations=list(dilation))
    kept = (slice(None), *(slice(side, -side or None) for side in padding))
    return result[kept]


def padded_shape(parameter: Any, lengths: Sequence[int], rank: int) -> Any:
    """An optional parameter with these lengths, and further axes of length 1."""
    return None if parameter is None else tf.reshape(parameter, [*lengths, *[1] * (rank - len(lengths))])


def standardised(x: Any, axes: Sequence[int], weight: Any, bias: Any, eps: float) -> Any:
    return tf.nn.batch_normalization(x, *tf.nn.moments(x, axes, keepdims=True), bias, weight, eps)


def group_norm(x: Any, groups: int, weight: Any, bias: Any, eps: float) -> Any:
    batch, channels, *rest = tf.unstack(tf.shape(x))
    grouped, rank = tf.reshape(x, [batch, groups, channels // groups, *rest]), x.shape.rank
    weight, bias = (padded_shape(parameter, [groups, -1], rank) for parameter in (weight, bias))
    return tf.reshape(standardised(grouped, list(range(2, rank + 1)), weight, bias, eps), tf.shape(x))


def reordered_channels(x: Any, inner: int) -> Any:
    """The channels, which come last, as a transposed table with `inner` columns."""
    order = tf.transpose(tf.reshape(tf.range(tf.shape(x)[-1]), [-1, inner]))
    return tf.gather(x, tf.reshape(order, [-1]), axis=-1)


def as_columns(patches: Any, channels: Any) -> Any:
    """`extract_patches` has a patch's channels innermost, and the patches as an image."""
    batch, rows, columns, depth = tf.unstack(tf.shape(patches))
    listed = tf.reshape(reordered_channels(patches, channels), [batch, rows * columns, depth])
    return tf.transpose(listed, [0, 2, 1])


def batch_norm(
    x: Any,
    mean: Any,
    variance: Any,
    weight: Any,
    bias: Any,
    training: bool,
    momentum: float,
    eps: float,
    axis: int,
    activation: Callable[[Any], Any] | None = None,
) -> Any:
    """The fused kernel takes four or five axes, and returns the new running statistics."""
    image = move_axis(x, axis, -1)
    added = max(4 - x.shape.rank, 0)
    image = image[(None,) * added] if added else image
    scale, spread = (
        tf.ones(tf.shape(image)[-1:]) if given is None else given for given in (weight, variance)
    )
    offset, centre = (tf.zeros(tf.shape(image)[-1:]) if given is None else given for given in (bias, mean))
    result, *running = tf.raw_ops.FusedBatchNormV3(
        x=image,
        scale=scale,
        offset=offset,
        mean=centre,
        variance=spread,
        epsilon=eps,
        exponential_avg_factor=momentum if training else 1.0,
        data_format="NDHWC" if x.shape.rank == 5 else "NHWC",
        is_training=training,
    )[:3]
    result = activation(result) if activation else result
    result = move_axis(result[(0,) * added] if added else result, -1, axis)
    return result if mean is None else (result, *(running if training else (mean, variance)))
