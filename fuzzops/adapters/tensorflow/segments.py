"""TensorFlow: segments, and coordinates of flat indices."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.segments import SEGMENT_IDS, SEGMENTS_BY_IDS

FAMILY = Family(
    spellings={
        "segment_reduce": f"getattr(tf.math, 'segment_' + reduce)(x, {SEGMENT_IDS})",
        "unravel_index": "tuple(tf.unstack(tf.unravel_index(x, tf.constant(shape, x.dtype))))",
    },
    exemptions=(
        SEGMENTS_BY_IDS,
        Gap(
            "unravel_index",
            lambda a: a.x.ndim > 1,
            "the indices are a vector or 0-d",
            source="tf.unravel_index: indices",
        ),
        Convention(
            "unravel_index",
            lambda _: {"keeps_dtype": True},
            "the coordinates have the dtype of the indices",
            source="tf.unravel_index: Returns",
        ),
    ),
)
