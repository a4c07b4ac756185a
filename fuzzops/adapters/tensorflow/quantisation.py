"""TensorFlow: quantisation."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "int_mm": "tf.matmul(x, other, output_type=tf.int32)",
    },
)
