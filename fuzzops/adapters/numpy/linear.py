"""NumPy: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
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
    exemptions=(
        Gap("dot", lambda a: a.x.ndim == 2, "dot multiplies matrices", source="numpy.dot"),
        Leniency(
            "invalid",
            "mm bmm mv dot outer",
            "the function takes other ranks too",
            breaks("rank"),
            source="numpy.matmul, numpy.dot, numpy.outer",
        ),
        Leniency(
            "invalid",
            "bmm",
            "the batches broadcast",
            lambda a: a.x.shape[-1:] == a.other.shape[-2:-1] and 1 in (a.x.shape[0], a.other.shape[0]),
            source="numpy.matmul",
        ),
        Leniency(
            "invalid",
            "cross",
            "a vector may have two components",
            lambda a: a.probe == "invalid shape" and 2 in (*a.x.shape, *a.other.shape),
            source="numpy.cross",
        ),
    ),
)
