"""TensorFlow: shaping, joining, splitting and repeating."""

from typing import Any

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.lengths import is_split_unevenly
from fuzzops.adapters.tensorflow.limits import scalars_have_no_axis


def _squeezes_a_long_axis(a: Any) -> bool:
    axes = () if a.dim is None else a.dim if isinstance(a.dim, tuple) else (a.dim,)
    return a.dim == () or any(a.x.shape[axis] != 1 for axis in axes if -a.x.ndim <= axis < a.x.ndim)


FAMILY = Family(
    spellings={
        "reshape": "tf.reshape(x, tf.constant(shape, tf.int64))",
        "squeeze": "tf.squeeze(x, dim)",
        "unsqueeze": "tf.expand_dims(x, dim)",
        "transpose": "swap_axes(x, dim0, dim1)",
        "permute": "tf.transpose(x, [axis + x.ndim if -x.ndim <= axis < 0 else axis for axis in dims])",
        "movedim": "move_axis(x, source, destination)",
        "cat": "tf.concat(tensors, dim)",
        "stack": "tf.stack(tensors, dim)",
        "split": "tuple(tf.split(x, list(size), dim))",
        "tensor_split": "tuple(tf.split(x, sections, dim))",
        "unbind": "tuple(tf.unstack(x, axis=dim))",
        "unfold": "move_axis(tf.signal.frame(x, size, step, axis=dim), dim % x.ndim + 1, -1)",
        "expand": "tf.broadcast_to(x, tf.constant(size, tf.int32))",
        "repeat": "tf.tile(x, tf.constant(repeats, tf.int32))",
        "repeat_interleave": "tf.repeat(x, repeats, dim)",
        "meshgrid": "tuple(tf.meshgrid(*tensors, indexing=indexing))",
        "flatten": """tf.reshape(x, tf.concat([tf.shape(x)[:start_dim],
        [tf.reduce_prod(tf.shape(x)[start_dim : end_dim + 1 or None])], tf.shape(x)[end_dim:][1:]], 0))""",
        "unflatten": "tf.reshape(x, tf.concat([tf.shape(x)[:dim], sizes, tf.shape(x)[dim:][1:]], 0))",
        "narrow": """tf.slice(x,
        [*[0] * (dim % x.ndim), start + tf.shape(x)[dim] if start < 0 else start, *[0] * (~dim % x.ndim)],
        [length if axis == dim % x.ndim else -1 for axis in range(x.ndim)])""",
        "select": "x[(slice(None),) * (dim % x.ndim) + (index,)]",
        "chunk": "tuple(tf.split(x, chunks, dim))",
    },
    exemptions=(
        scalars_have_no_axis("squeeze transpose movedim split tensor_split unbind unfold repeat_interleave"),
        Gap(
            "squeeze",
            _squeezes_a_long_axis,
            "an axis that is named must have length 1",
            source="tf.squeeze: axis",
        ),
        Gap(
            "movedim",
            lambda a: isinstance(a.source, tuple),
            "several axes are moved by a permutation",
            source="tf.transpose, which takes a whole permutation",
        ),
        Gap(
            "split",
            lambda a: isinstance(a.size, int) or -1 in a.size,
            "a number is that of the parts",
            source="tf.split: num_or_size_splits",
        ),
        Gap(
            "tensor_split",
            lambda a: isinstance(a.sections, tuple) or a.x.shape[a.dim] % a.sections,
            "the parts must be equal",
            source="tf.split: num_or_size_splits",
        ),
        Leniency(
            "invalid",
            "unfold",
            "a window that does not fit gives no frames",
            lambda a: a.probe == "invalid count" and a.step > 0 and a.size > a.x.shape[a.dim],
            source="tf.signal.frame",
        ),
        Gap("expand", lambda a: -1 in a.size, "every size must be given", source="tf.broadcast_to: shape"),
        Gap(
            "repeat",
            lambda a: len(a.repeats) != a.x.ndim,
            "each axis takes one count",
            source="tf.tile: multiples",
        ),
        Gap("chunk", is_split_unevenly, "the parts must be equal", source="tf.split: num_or_size_splits"),
        Gap(
            "flatten unflatten narrow select",
            lambda a: breaks("axis")(a) or getattr(a, "length", 0) == -1,
            "no axis is named, and the length -1 means all that is left",
            source="tf.reshape, tf.slice and tf.Tensor.__getitem__",
        ),
    ),
)
