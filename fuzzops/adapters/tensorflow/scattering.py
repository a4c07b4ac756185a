"""TensorFlow: scatters, which all take coordinates into the leading axes."""

from typing import Any

from fuzzops.adapters import subscripts
from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import like
from fuzzops.core.tensor import Tensor

_SOURCE = """tf.fill(tf.shape(index), tf.constant(src, x.dtype)) if isinstance(src, (int, float))
    else tf.slice(src, [0] * index.ndim, tf.shape(index))"""
_AT_ELEMENTS = f"(x, element_coordinates(index, dim), {_SOURCE})"
_FIRST, _ROWS = "move_axis(x, dim, 0)", "tf.reshape(index, [-1, 1])"
_ADDED = "move_axis(source if alpha == 1 else source * alpha, dim, 0)"
_PICKED = "stacked_indices(indices)"
_PUT = f"(x, {_PICKED}, as_updates(values, x, {_PICKED}))"


def _has_negative_index(a: Any) -> bool:
    indices = a.indices if hasattr(a, "indices") else [a.index]
    return not is_invalid(a) and any((index.values < 0).any() for index in indices)


def _has_extra_axes(a: Any) -> bool:
    rank = a.x.ndim + sum((item is None) - isinstance(item, int) for item in a.key)
    return isinstance(a.value, Tensor) and a.value.ndim > rank


FAMILY = Family(
    runners=("fuzzops.runners.tensorflow_indexing",),
    spellings={
        "scatter": f"tf.tensor_scatter_nd_update{_AT_ELEMENTS}",
        "scatter_add": f"tf.tensor_scatter_nd_add{_AT_ELEMENTS}",
        "scatter_reduce": f"""getattr(
        tf, 'tensor_scatter_nd_' + dict(sum='add', amax='max', amin='min')[reduce]){_AT_ELEMENTS}""",
        "index_add": f"move_axis(tf.tensor_scatter_nd_add({_FIRST}, {_ROWS}, {_ADDED}), 0, dim)",
        "index_fill": f"""move_axis(tf.tensor_scatter_nd_update(
        {_FIRST}, {_ROWS}, as_updates({like("value", "x")}, {_FIRST}, {_ROWS})), 0, dim)""",
        "index_put": f"tf.tensor_scatter_nd_add{_PUT} if accumulate else tf.tensor_scatter_nd_update{_PUT}",
        "setitem": f"with_slice(x, {subscripts.KEY}, {like('value', 'x')})",
    },
    exemptions=(
        Gap(
            "scatter_reduce",
            lambda a: a.reduce in ("prod", "mean") or not a.include_self,
            "there is no product and no mean, and x always counts",
            source="tf.tensor_scatter_nd_add, tf.tensor_scatter_nd_max and tf.tensor_scatter_nd_min",
        ),
        Gap(
            "index_fill index_put",
            _has_negative_index,
            "indices count from 0",
            source="tf.tensor_scatter_nd_update: indices",
        ),
        Gap(
            "index_put",
            lambda a: (
                any(index.dtype == "bool" for index in a.indices) and (len(a.indices) > 1 or is_invalid(a))
            ),
            "it takes coordinates, which one fitting mask can give",
            source="tf.tensor_scatter_nd_update: indices",
        ),
        Gap(
            "setitem",
            lambda a: any(isinstance(item, Tensor) for item in a.key) or _has_extra_axes(a),
            "it writes to a slice, to which the value must broadcast",
            source="tf.raw_ops.TensorStridedSliceUpdate",
        ),
    ),
)
