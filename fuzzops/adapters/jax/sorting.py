"""JAX: sorting and searching."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family

_ORDER = "jnp.argsort(x, dim, stable=stable, descending=descending)"
_SEARCH = (
    "jnp.searchsorted(x, values, 'right' if right else 'left'{}).astype('int32' if out_int32 else 'int64')"
)
_ISIN = "jnp.isin(x, test_elements, assume_unique, invert{})"

FAMILY = Family(
    spellings={
        # Downward, `sort` and `argsort` order ties oppositely, so the gradient would not fit the indices.
        "sort": f"""(jnp.take_along_axis(x, {_ORDER}, dim) if descending
        else jnp.sort(x, dim, stable=stable)), {_ORDER}""",
        "argsort": _ORDER,
        "topk": "(lambda top: (top[0], top[1].astype('int64')))(lax.top_k(x, k, axis=dim))",
        "searchsorted": _SEARCH.format(""),
        "unique": "jnp.unique(x, False, return_inverse, return_counts, dim, equal_nan=False)",
        "isin": _ISIN.format(""),
        "bincount": "jnp.bincount(x, weights, minlength)",
        "kthvalue": """tuple(lax.index_in_dim(parted, k - 1, dim, keepdim) for parted in (
        jnp.partition(x, k - 1, dim), jnp.argpartition(x, k - 1, dim).astype('int64')))""",
    },
    variants={
        "searchsorted": [
            Variant(f"with {method}", _SEARCH.format(f", method='{method}'"))
            for method in ("scan_unrolled", "sort", "compare_all")
        ],
        "isin": [
            Variant(f"with {method}", _ISIN.format(f", method='{method}'"))
            for method in ("binary_search", "sort")
        ],
    },
    exemptions=(
        Gap(
            "sort argsort topk kthvalue",
            lambda a: not a.x.ndim,
            "sorting needs an axis",
            source="jax.numpy.sort, jax.lax.top_k: axis",
        ),
        Gap("topk", lambda a: not a.largest, "only the largest are taken", source="jax.lax.top_k"),
        Gap("searchsorted", lambda a: a.x.ndim > 1, "one row is searched", source="jax.numpy.searchsorted"),
        Leniency(
            "invalid",
            "bincount",
            "a negative value counts as zero",
            breaks("index"),
            source="jax.numpy.bincount: its differences from NumPy",
        ),
        Convention(
            "bincount",
            lambda _: {"widens": False},
            "the weights keep their dtype",
            source="the examples of jax.numpy.bincount",
        ),
        Leniency(
            "invalid",
            "kthvalue",
            "a negative place counts from the end",
            lambda a: a.k < 1,
            source="jax.lax.index_in_dim, and jax.numpy.partition, whose kth is an index",
        ),
    ),
)
