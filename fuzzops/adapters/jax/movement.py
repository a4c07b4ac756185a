"""JAX: movement, masks and diagonals."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.shared_exemptions import PADS_SEVERAL_TIMES

_WIDTHS = "[(0, 0)] * (x.ndim - len(pad) // 2) + list(zip(pad[-2::-2], pad[::-2]))"

FAMILY = Family(
    spellings={
        "pad": f"""jnp.pad(x, {_WIDTHS}, {{'replicate': 'edge', 'circular': 'wrap'}}.get(mode, mode))
        if mode != 'constant' else jnp.pad(x, {_WIDTHS}, constant_values=value) if pad and min(pad) >= 0
        else lax.pad(x, jnp.array(value, x.dtype), [(*pair, 0) for pair in {_WIDTHS}])""",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "jnp.copy(x)",
        "flip": "jnp.flip(x, dims if x.ndim else None)",
        "roll": "jnp.roll(x, shifts, dims)",
        "rot90": "jnp.rot90(x, k, dims)",
        **{name: f"jnp.{name}(x, diagonal)" for name in ("tril", "triu", "diag")},
        "fused_scale_tril": Fused(
            """jnp.tril(x * scale, diagonal) if fill_value == 0
        else jnp.where(jnp.tri(x.shape[-2], x.shape[-1], diagonal, 'bool'), x * scale, fill_value)"""
        ),
        "masked_fill": "jnp.where(mask, value, x)",
        "where": "jnp.where(condition, x, other)",
        "masked_select": "jnp.extract(*jnp.broadcast_arrays(mask, x))",
        "diagonal": "jnp.diagonal(x, offset, dim1, dim2)",
        "diagflat": "jnp.diagflat(x, offset)",
        "fill_diagonal": "jnp.fill_diagonal(x, value, inplace=False)",
        "masked_scatter": "jnp.place(x, jnp.broadcast_to(mask, x.shape), source, inplace=False)",
    },
    exemptions=(
        Gap(
            "fill_diagonal",
            lambda a: a.wrap or a.offset,
            "it neither wraps nor takes an offset",
            source="jax.numpy.fill_diagonal",
        ),
        PADS_SEVERAL_TIMES,
        Gap(
            "masked_scatter",
            lambda a: not a.source.size or breaks("shape")(a),
            "the values are repeated as needed, and there must be one",
            source="jax.numpy.place: vals",
        ),
    ),
)
