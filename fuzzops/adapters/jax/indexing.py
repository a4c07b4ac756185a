"""JAX: indexing, and scatters, which are all written `x.at[key]`."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

_AT_KEY = subscripts.GETITEM.replace("x[", "x.at[", 1)
_AT_SLICES = "x.at[(slice(None),) * (dim % x.ndim) + (index,)]"
_GRID = "jnp.indices(index.shape, sparse=True)"
_AT_ELEMENTS = f"x.at[tuple(index if axis == dim % x.ndim else grid for axis, grid in enumerate({_GRID}))]"
_SOURCE = """src if isinstance(src, (int, float)) or src.shape == index.shape
    else src[tuple(map(slice, index.shape))]"""
_GATHERS = "gather index_select gather_nd take embedding getitem"
_SCATTERS = "scatter scatter_add scatter_reduce index_add index_fill"
_COORDINATES = "jnp.unstack(index, axis=-1)"

FAMILY = Family(
    spellings={
        "gather": """jnp.take_along_axis(
        x if all(x.shape[i] == n for i, n in enumerate(index.shape) if i != dim % x.ndim) else
        x[tuple(slice(None if i == dim % x.ndim else n) for i, n in enumerate(index.shape))], index, dim)""",
        "index_select": "jnp.take(x, index, dim)",
        "gather_nd": f"x[{_COORDINATES}]",
        "take": "jnp.take(x, index) if mode == 'raise' else jnp.take(x, index, mode=mode)",
        "embedding": "jnp.take(weight, x, 0)",
        "argwhere": "jnp.argwhere(x).astype(dtype)",
        "getitem": subscripts.GETITEM,
        "setitem": f"{_AT_KEY}.set(value)",
        "index_put": "x.at[indices].add(values) if accumulate else x.at[indices].set(values)",
        "scatter": f"{_AT_ELEMENTS}.set({_SOURCE})",
        "scatter_add": f"{_AT_ELEMENTS}.add({_SOURCE})",
        "scatter_reduce": f"""getattr({_AT_ELEMENTS},
        {{'sum': 'add', 'prod': 'multiply', 'amax': 'max', 'amin': 'min'}}[reduce])({_SOURCE})""",
        "index_add": f"{_AT_SLICES}.add(source if alpha == 1 else source * alpha)",
        "index_fill": f"{_AT_SLICES}.set(value)",
        "scatter_nd_add": f"x.at[{_COORDINATES}].add(updates)",
    },
    exemptions=(
        Gap(
            "gather_nd scatter_nd_add",
            lambda a: not a.index.shape[-1],
            "there must be a coordinate",
            source="jax.Array.at takes one index array for each axis",
        ),
        Gap(
            "getitem setitem",
            subscripts.orders_axes_otherwise,
            "an integer or an empty ellipsis moves the index tensors' axes, as in NumPy",
            source=subscripts.NUMPY_RULES,
        ),
        Gap(
            "scatter_reduce",
            lambda a: a.reduce == "mean" or not a.include_self,
            "there is no mean, and x always counts",
            source="jax.Array.at",
        ),
        Gap(
            "embedding",
            lambda a: a.padding_idx is not None or a.max_norm is not None or a.scale_grad_by_freq,
            "there is only the plain look-up",
            source="the signature of jax.numpy.take",
        ),
        Leniency(
            "invalid",
            f"{_GATHERS} {_SCATTERS} setitem index_put scatter_nd_add",
            "compiled code cannot raise, so a bad index is clamped, dropped or filled",
            breaks("index"),
            source="jax.Array.at, jax.numpy.take: mode",
        ),
        Gap(_SCATTERS, breaks("axis"), "a key has no axis argument", source="jax.Array.at"),
        Leniency(
            "invalid",
            f"gather {_SCATTERS}",
            "indices and values only have to broadcast",
            breaks("shape", "rank"),
            source="jax.Array.at, jax.numpy.take_along_axis",
        ),
    ),
)
