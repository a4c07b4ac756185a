"""TensorFlow: sorting and searching."""

import numpy as np

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import along_last, scalars_have_no_axis

_DIRECTION = "'DESCENDING' if descending else 'ASCENDING'"
_ARGSORT = f"tf.argsort(x, dim, {_DIRECTION}, stable)"
_TOP = along_last("tf.math.top_k({x}, k, sorted)")
_WIDE_TOP = along_last("tf.math.top_k({x}, k, sorted, index_type=tf.int64)")


FAMILY = Family(
    spellings={
        "sort": f"tf.sort(x, dim, {_DIRECTION}), {_ARGSORT}",
        "argsort": _ARGSORT,
        "topk": f"(lambda values, indices: (values, tf.cast(indices, tf.int64)))(*({_TOP}))",
        "searchsorted": """tf.searchsorted(
        x, values, 'right' if right else 'left', tf.int32 if out_int32 else tf.int64)""",
        "bincount": "tf.math.bincount(x, weights, minlength, dtype=tf.int64)",
        "unique": "sorted_unique(x, return_inverse, return_counts)",
    },
    variants={"topk": [Variant("with int64 indices", _WIDE_TOP)]},
    exemptions=(
        scalars_have_no_axis("sort argsort topk"),
        Gap(
            "searchsorted",
            lambda a: np.isnan(a.values.values).any(),
            "NaN is given no place in the order",
            source="IEEE 754: NaN is unordered, and tf.searchsorted gives it no place",
        ),
        Convention(
            "sort argsort topk",
            lambda _: {"nan_anywhere": True},
            "NaN is given no place in the order",
            lambda a: np.isnan(a.x.values).any(),
            source="IEEE 754: NaN is unordered, and tf.sort and tf.math.top_k give it no place",
        ),
        Gap("topk", lambda a: not a.largest, "it finds only the largest", source="tf.math.top_k"),
        Gap(
            "searchsorted",
            lambda a: a.x.ndim != a.values.ndim,
            "the two must have one rank",
            source="tf.searchsorted",
        ),
        Convention(
            "sort argsort", lambda _: {"index_dtype": "int32"}, "the indices are int32", source="tf.argsort"
        ),
        Convention(
            "bincount",
            lambda _: {"widens": False},
            "the result has the dtype of the weights",
            source="tf.math.bincount",
        ),
        Leniency(
            "invalid",
            "bincount",
            "x is documented to be flattened",
            lambda a: a.probe == "invalid rank",
            source="tf.math.bincount: axis",
        ),
        Leniency(
            "invalid",
            "bincount",
            "any result has at least a negative length",
            lambda a: a.minlength < 0,
            source="tf.math.bincount: minlength",
        ),
        Gap(
            "unique",
            lambda a: a.dim is not None or np.isnan(a.x.values).any(),
            "it takes a vector, and NaN has no place in the order that the spelling gives",
            source="tf.unique_with_counts, and IEEE 754: NaN is unordered",
        ),
    ),
)
