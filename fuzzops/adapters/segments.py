"""What the frameworks share that name a segment by an id for each slice, and not by its length."""

from fuzzops.adapters.exemptions import Gap

SEGMENT_IDS = "np.repeat(np.arange(len(lengths)), lengths)"

SEGMENTS_BY_IDS = Gap(
    "segment_reduce",
    lambda a: a.axis or a.initial is not None or min(a.lengths) < 0 or not a.lengths[-1],
    "segments lie along the first axis, have no initial value, and end with the last id",
    source="the signatures of paddle.geometric.segment_sum, tf.math.segment_sum and jax.ops.segment_sum",
)
