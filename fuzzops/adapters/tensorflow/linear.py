"""TensorFlow: the linear family."""

from typing import Any

from fuzzops.adapters import products
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family

_PRODUCT = "tf.linalg.matmul(x, weight, transpose_b=True)"


def _broadcasts_a_label(a: Any) -> bool:
    lengths = set()
    for tensor, labels in ((a.x, a.x_labels), (a.y, a.y_labels), (a.z, a.z_labels)):
        before = labels.index(-1) if -1 in labels else len(labels)
        for place, label in enumerate(labels):
            if label >= 0 and tensor is not None:
                lengths.add((label, tensor.shape[place if place < before else place - len(labels)]))
    return len(lengths) > len(dict(lengths))


FAMILY = Family(
    spellings={
        "matmul": """tf.linalg.matvec(x, other, transpose_x) if other.ndim == 1
        else tf.linalg.matmul(x, other, transpose_x, transpose_other)""",
        **dict.fromkeys(("mm", "bmm"), "tf.linalg.matmul(x, other)"),
        "mv": "tf.linalg.matvec(x, other)",
        "dot": "tf.tensordot(x, other, 1)",
        "outer": "tf.tensordot(x, other, 0)",
        "linear": f"{_PRODUCT} if bias is None else tf.nn.bias_add({_PRODUCT}, bias)",
        "bias_add": "tf.nn.bias_add(x, bias, data_format)",
        "tensordot": "tf.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "einsum": products.einsum("tf.einsum"),
        "cross": "tf.linalg.cross(x, other)",
        "trace": "tf.linalg.trace(x)",
    },
    exemptions=(
        Gap(
            "matmul linear",
            lambda a: a.x.ndim == 1,
            "x must be a matrix",
            source="tf.linalg.matmul and tf.linalg.matvec: a",
        ),
        Gap("dot", lambda a: a.x.ndim == 2, "dot takes no batches", source="tf.tensordot"),
        Leniency(
            "invalid",
            "mm bmm mv dot outer",
            "the op takes other ranks too",
            lambda a: a.probe == "invalid rank",
            source="tf.linalg.matmul, tf.linalg.matvec and tf.tensordot",
        ),
        Leniency(
            "invalid",
            "bmm",
            "batches broadcast",
            lambda a: a.x.shape[2:] == a.other.shape[1:2] and 1 in (*a.x.shape[:1], *a.other.shape[:1]),
            source="tf.raw_ops.BatchMatMulV2",
        ),
        Gap(
            "einsum", products.sums_an_ellipsis, "an ellipsis is not summed over", source="tf.raw_ops.Einsum"
        ),
        Gap(
            "cross",
            lambda a: a.x.shape != a.other.shape or a.dim not in (-1, a.x.ndim - 1),
            "it takes vectors along the last axis, and does not broadcast",
            source="tf.linalg.cross",
        ),
        Gap(
            "trace",
            lambda a: a.offset or {a.dim1, a.dim2} not in ({-2, -1}, {a.x.ndim - 2, a.x.ndim - 1}),
            "it takes the main diagonal of the last two axes",
            source="tf.linalg.trace",
        ),
        Gap("einsum", _broadcasts_a_label, "only the axes of an ellipsis broadcast", source="tf.einsum"),
        Convention(
            "trace",
            lambda _: {"widens": False},
            "the result has the dtype of the input",
            source="tf.math.reduce_sum, which tf.linalg.trace calls",
        ),
    ),
)
