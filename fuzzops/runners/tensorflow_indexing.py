"""TensorFlow: indices in the forms that its scatters and slices take."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf


def element_coordinates(index: Any, dim: int) -> Any:
    """Each element's own coordinates, with its value in place of the one along `dim`."""
    lengths = tf.unstack(tf.shape(index, index.dtype))
    grids = list(tf.meshgrid(*map(tf.range, lengths), indexing="ij"))
    grids[dim] = index
    return tf.stack(grids, -1)


def stacked_indices(indices: Sequence[Any]) -> Any:
    """The coordinates that a mask or some index tensors pick."""
    if indices[0].dtype == tf.bool:
        return tf.where(indices[0])
    wide = [tf.cast(index, tf.int64) for index in indices]
    return tf.stack(tf.experimental.numpy.broadcast_arrays(*wide), -1)


def as_updates(values: Any, x: Any, coordinates: Any) -> Any:
    """A scatter does not broadcast."""
    shape = tf.concat([tf.shape(coordinates)[:-1], tf.shape(x)[coordinates.shape[-1] :]], 0)
    return tf.broadcast_to(values, shape)


def with_slice(x: Any, key: Sequence[Any], value: Any) -> Any:
    """`x` with `value` at `x[key]`."""

    def mask(flags: Any) -> int:
        return sum(flag << place for place, flag in enumerate(flags))

    parts = [slice(item, item + 1) if isinstance(item, int) else item for item in key]
    parts = [part if isinstance(part, slice) else slice(0, 0) for part in parts]
    return tf.raw_ops.TensorStridedSliceUpdate(
        input=x,
        begin=tf.constant([part.start or 0 for part in parts], tf.int64),
        end=tf.constant([part.stop or 0 for part in parts], tf.int64),
        strides=tf.constant([1 if part.step is None else part.step for part in parts], tf.int64),
        value=value,
        begin_mask=mask(part.start is None for part in parts),
        end_mask=mask(part.stop is None for part in parts),
        ellipsis_mask=mask(item is ... for item in key),
        new_axis_mask=mask(item is None for item in key),
        shrink_axis_mask=mask(isinstance(item, int) for item in key),
    )


def row_swaps(order: Any) -> Any:
    """A permutation as LAPACK's pivots: the row, from 1, that each row is swapped with in turn."""
    rows = tf.range(tf.shape(order)[-1])

    def swap(state: Any, row: Any) -> Any:
        # Where each row of `order` is by now.
        places, pivots = state
        pivot = tf.gather(places, [row], axis=-1)
        return tf.where(places == row, pivot, places), tf.where(rows == row, pivot + 1, pivots)

    return tf.foldl(swap, rows, (order, order))[1]


def sorted_unique(x: Any, return_inverse: bool, return_counts: bool) -> Any:
    """The op keeps the order in which values first appear."""
    values, inverse, counts = tf.unique_with_counts(tf.reshape(x, [-1]), tf.int64)
    order = tf.argsort(tf.cast(values, tf.int32) if x.dtype == tf.bool else values)
    results = [tf.gather(values, order)]
    if return_inverse:
        places = tf.gather(tf.math.invert_permutation(order), inverse)
        results.append(tf.reshape(tf.cast(places, tf.int64), tf.shape(x)))
    if return_counts:
        results.append(tf.gather(counts, order))
    return tuple(results) if len(results) > 1 else results[0]
