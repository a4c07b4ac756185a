"""JAX: normalisations and attention."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import is_mixed
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.norms import parameters_broadcast
from fuzzops.adapters.shared_exemptions import NORMS_BROADCAST


def _affine(result: str, weight: str, bias: str) -> str:
    scaled = f"({result} if weight is None else {result} * {weight})"
    return f"({scaled} if bias is None else {scaled} + {bias})"


def _with_statistics(result: str) -> str:
    return f"{result} if training else ({result}, running_mean, running_var)"


_OTHER_AXES = "tuple(other_axis for other_axis in range(x.ndim) if other_axis != axis % x.ndim)"
_MEAN, _VARIANCE, _WEIGHT, _BIAS = (
    f"jnp.expand_dims({name}, {_OTHER_AXES})" for name in ("running_mean", "running_var", "weight", "bias")
)
# The default algorithm is documented to be fast rather than accurate.
_STABLE = "epsilon=eps, algorithm='stable'"
_BATCH_NORM = _affine(
    f"""(jax.nn.standardize(x, {_OTHER_AXES}, {_STABLE}) if training
    else jax.nn.standardize(x, mean={_MEAN}, variance={_VARIANCE}, epsilon=eps))""",
    _WEIGHT,
    _BIAS,
)
_ROW = "tuple(range(-len(normalized_shape), 0))"
_LAYER_NORM = f"jax.nn.standardize(x, {_ROW}, {_STABLE})"
_RMS_NORM = f"jax.nn.standardize(x, {_ROW}, mean=0, epsilon=eps)"
_PLANE = "tuple(range(2, x.ndim))"
_GROUPS = "x.reshape(x.shape[0], num_groups, x.shape[1] // num_groups, *x.shape[2:])"
_GROUP_NORM = f"jax.nn.standardize({_GROUPS}, tuple(range(2, x.ndim + 1)), {_STABLE}).reshape(x.shape)"
_CHANNELS = [f"jnp.expand_dims({name}, tuple(range(1, x.ndim - 1)))" for name in ("weight", "bias")]
_QUERY, _KEY, _VALUE = (
    f"{name}[:, None] if x.ndim == 2 else {name}.swapaxes(-3, -2)" for name in ("x", "key", "value")
)
_ATTENTION = f"""jax.nn.dot_product_attention(
    {_QUERY}, {_KEY}, {_VALUE}, attn_bias, attn_mask, scale=scale, is_causal=is_causal)"""

FAMILY = Family(
    spellings={
        **{
            name: f"jax.nn.{name}(x.astype(dtype) if dtype else x, dim if x.ndim else None)"
            for name in ("softmax", "log_softmax")
        },
        "layer_norm": _affine(_LAYER_NORM, "weight", "bias"),
        "batch_norm": _with_statistics(_BATCH_NORM),
        "batch_norm_relu": Fused(_with_statistics(f"jax.nn.relu({_BATCH_NORM})")),
        "scaled_dot_product_attention": f"""{_ATTENTION}[:, 0] if x.ndim == 2
        else {_ATTENTION}.swapaxes(-3, -2)""",
        "rms_norm": f"{_RMS_NORM} if weight is None else {_RMS_NORM} * weight",
        "group_norm": _affine(_GROUP_NORM, *_CHANNELS),
        "instance_norm": _affine(f"jax.nn.standardize(x, {_PLANE}, {_STABLE})", *_CHANNELS),
    },
    exemptions=(
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.training and a.running_mean is not None,
            "no statistics are kept",
            source="the signature of jax.nn.standardize",
        ),
        Gap(
            "layer_norm batch_norm batch_norm_relu",
            is_mixed,
            "wider parameters widen the result",
            source="jax.numpy.promote_types",
        ),
        Gap(
            "scaled_dot_product_attention",
            lambda a: a.x.ndim > 4 or a.key.shape[-1] != a.value.shape[-1],
            "there is one batch axis, and keys and values have one length",
            source="jax.nn.dot_product_attention",
        ),
        NORMS_BROADCAST,
        Gap(
            "instance_norm",
            lambda a: a.running_mean is not None,
            "there are no running statistics",
            source="the signature of jax.nn.standardize",
        ),
        Gap(
            "rms_norm",
            lambda a: a.eps is None,
            "epsilon does not follow the dtype",
            source="the signature of jax.nn.standardize",
        ),
        parameters_broadcast("rms_norm group_norm instance_norm"),
    ),
)
