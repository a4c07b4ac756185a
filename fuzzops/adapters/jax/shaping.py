"""JAX: ops that reshape, repeat, join and split."""

from typing import Any

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.lengths import infers_beside_a_zero, is_split_unevenly


def _keeps_an_axis(a: Any) -> bool:
    axes = () if a.dim is None else a.dim if isinstance(a.dim, tuple) else (a.dim,)
    return any(not a.x.ndim or a.x.shape[axis] != 1 for axis in axes)


FAMILY = Family(
    spellings={
        "reshape": "jnp.reshape(x, shape)",
        "flatten": "lax.collapse(x, start_dim, None if end_dim == -1 else end_dim + 1)",
        "squeeze": "jnp.squeeze(x, dim)",
        "unsqueeze": "jnp.expand_dims(x, dim)",
        "transpose": "jnp.swapaxes(x, dim0, dim1)",
        "permute": "jnp.transpose(x, dims)",
        "movedim": "jnp.moveaxis(x, source, destination)",
        "expand": """jnp.broadcast_to(x, size if -1 not in size
        else [x.shape[axis - len(size)] if n == -1 else n for axis, n in enumerate(size)])""",
        "repeat": "jnp.tile(x, repeats)",
        "repeat_interleave": "jnp.repeat(x, repeats, dim)",
        "broadcast_tensors": "jnp.broadcast_arrays(*tensors)",
        "meshgrid": "jnp.meshgrid(*tensors, indexing=indexing)",
        "cat": "jnp.concatenate(tensors, dim)",
        "stack": "jnp.stack(tensors, dim)",
        **{name: f"jnp.{name}(tensors)" for name in ("hstack", "vstack", "dstack")},
        "narrow": "lax.dynamic_slice_in_dim(x, start, length, dim)",
        "select": "lax.index_in_dim(x, index, dim, keepdims=False)",
        "split": "lax.split(x, size, dim)",
        "tensor_split": "jnp.array_split(x, sections, dim)",
        "unbind": "jnp.unstack(x, axis=dim)",
        "unflatten": "jnp.reshape(x, x.shape[:dim] + sizes + x.shape[dim:][1:])",
        "chunk": "jnp.split(x, chunks, dim)",
    },
    exemptions=(
        Gap(
            "flatten transpose",
            lambda a: not a.x.ndim,
            "a 0-d array has no axis",
            source="jax.lax.collapse and jax.numpy.swapaxes take axes of the array",
        ),
        Gap(
            "squeeze", _keeps_an_axis, "an axis that is named must have length 1", source="jax.numpy.squeeze"
        ),
        Gap(
            "meshgrid",
            lambda a: not all(tensor.ndim for tensor in a.tensors),
            "the arrays must be vectors",
            source="jax.numpy.meshgrid",
        ),
        Gap("split", lambda a: isinstance(a.size, int), "every size must be given", source="jax.lax.split"),
        Gap(
            "tensor_split",
            lambda a: isinstance(a.sections, tuple) and [0, *a.sections] != sorted([0, *a.sections]),
            "the cuts must rise along the axis",
            source="numpy.split, which jax.numpy.split implements: sorted integers",
        ),
        Leniency(
            "invalid",
            "narrow",
            "a slice that overruns is moved",
            breaks("index"),
            source="jax.lax.dynamic_slice",
        ),
        Gap("chunk", is_split_unevenly, "the parts must be equal", source="jax.numpy.split"),
        Gap(
            "unflatten",
            infers_beside_a_zero,
            "next to a zero, -1 could be any size",
            source="jax.numpy.reshape",
        ),
        Gap("unflatten", breaks("axis"), "a shape has no axis argument", source="jax.numpy.reshape"),
    ),
)
