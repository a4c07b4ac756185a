"""JAX: writes to views and by index, segments, and lists of coordinates."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.segments import SEGMENT_IDS, SEGMENTS_BY_IDS

_WRITES = "slice_scatter select_scatter index_copy index_reduce"


def _at(key: str) -> str:
    return f"x.at[(slice(None),) * (dim % x.ndim) + ({key},)]"


FAMILY = Family(
    spellings={
        "slice_scatter": f"{_at('slice(start, end, step)')}.set(src)",
        "select_scatter": f"{_at('index')}.set(src)",
        "index_copy": f"{_at('index')}.set(source, unique_indices=True)",
        "index_reduce": f"""getattr({_at("index")},
        {{'prod': 'multiply', 'amax': 'max', 'amin': 'min'}}[reduce])(source)""",
        "put": "jnp.put(x, index.ravel(), source.ravel(), inplace=False)",
        "segment_reduce": f"""getattr(jax.ops, 'segment_' + reduce)(
        x, {SEGMENT_IDS}, len(lengths), indices_are_sorted=True)""",
        "take_along_dim": "jnp.take_along_axis(x, index.ravel() if dim is None else index, dim)",
        "nonzero_static": "jnp.argwhere(x, size=size, fill_value=fill_value)",
        "unravel_index": "jnp.unravel_index(x, shape)",
        **{
            op: f"jnp.stack(jnp.{op}(row, offset, col)).astype(dtype)"
            for op in ("tril_indices", "triu_indices")
        },
        "column_stack": "jnp.column_stack(tensors)",
    },
    exemptions=(
        SEGMENTS_BY_IDS,
        Gap(
            "segment_reduce index_reduce",
            lambda a: a.reduce == "mean" or not getattr(a, "include_self", True),
            "there is no mean, and x always counts",
            source="the API of jax.ops; jax.Array.at",
        ),
        Gap("put", lambda a: a.accumulate, "it does not accumulate", source="the signature of jax.numpy.put"),
        Gap(_WRITES, breaks("axis"), "a key has no axis argument", source="jax.Array.at"),
        Leniency(
            "invalid",
            f"{_WRITES} put take_along_dim unravel_index",
            "compiled code cannot raise, so a bad index is clamped, dropped or filled",
            breaks("index"),
            source="jax.Array.at; jax.numpy.put and take_along_axis: mode; jax.numpy.unravel_index",
        ),
        Leniency(
            "invalid",
            "index_copy index_reduce segment_reduce put",
            "the values only have to broadcast, and those of put are repeated",
            breaks("shape", "rank"),
            source="jax.Array.at; numpy.put: v",
        ),
        Convention(
            "unravel_index",
            lambda _: {"keeps_dtype": True},
            "the coordinates have the dtype of the indices",
            source="the examples of jax.numpy.unravel_index",
        ),
    ),
)
