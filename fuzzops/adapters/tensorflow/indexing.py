"""TensorFlow: indexing and scattering."""

from typing import Any

from fuzzops.adapters import subscripts
from fuzzops.adapters.calls import is_invalid, tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

_GATHERS = """gather index_select gather_nd take embedding
    scatter_nd_add scatter scatter_add scatter_reduce index_add index_fill index_put"""


def _has_negative_index(a: Any) -> bool:
    return bool((a.index.values < 0).any()) and not is_invalid(a)


FAMILY = Family(
    spellings={
        "gather": "tf.gather(x, index, axis=dim, batch_dims=x.ndim - 1)",
        "index_select": "tf.gather(x, index, axis=dim)",
        "gather_nd": "tf.gather_nd(x, index)",
        "take": "tf.gather(tf.reshape(x, [-1]), index)",
        "argwhere": "tf.where(x)",
        "getitem": subscripts.GETITEM,
        "embedding": "tf.nn.embedding_lookup(weight, x)",
        "scatter_nd_add": "tf.tensor_scatter_nd_add(x, index, updates)",
    },
    exemptions=(
        Gap(
            "gather",
            lambda a: a.dim not in (-1, a.x.ndim - 1) or a.x.shape[:-1] != a.index.shape[:-1],
            "it gathers along the last axis, with the others as a batch",
            source="tf.gather: batch_dims",
        ),
        Gap(
            "gather index_select gather_nd take scatter_nd_add",
            _has_negative_index,
            "indices count from 0",
            source="tf.gather: indices",
        ),
        Gap("take", lambda a: a.mode != "raise", "there is no mode", source="tf.gather"),
        Gap("argwhere", lambda a: a.dtype != "int64", "the indices are int64", source="tf.where"),
        Gap(
            "getitem",
            lambda a: len(tensors_of(a)) > 1,
            "a subscript takes no tensors of indices",
            source="tf.Tensor.__getitem__",
        ),
        Gap(
            "embedding",
            lambda a: a.padding_idx is not None or a.scale_grad_by_freq or a.max_norm is not None,
            "there is no such option, and max_norm clips the result and not the weights",
            source="tf.nn.embedding_lookup",
        ),
        Leniency(
            "invalid",
            f"{_GATHERS} cross_entropy",
            "a GPU is documented not to check indices",
            lambda a: a.probe == "invalid index",
            devices="!cpu",
            source="tf.gather, tf.gather_nd, tf.tensor_scatter_nd_add and "
            "tf.nn.sparse_softmax_cross_entropy_with_logits",
        ),
    ),
)
