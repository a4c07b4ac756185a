"""NumPy: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_MATMUL = """(x.swapaxes(-1, -2) if transpose_x else x)
        @ (other.swapaxes(-1, -2) if transpose_other else other)"""

FAMILY = Family(
    spellings={
        "matmul": _MATMUL,
        **dict.fromkeys(("mm", "bmm", "mv"), "x @ other"),
        **{op: f"np.{op}(x, other)" for op in ("dot", "inner", "outer", "kron")},
        "tensordot": "np.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "cross": "np.cross(x, other, axis=dim)",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))"
        ),
    },
    variants={"matmul": products.in_chunks(_MATMUL)},
    exemptions=(Gap("dot", lambda a: a.x.ndim == 2, "dot multiplies matrices"),),
)
