"""OneFlow: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

_MATMUL = """flow.matmul(x, other, transpose_a=transpose_x, transpose_b=transpose_other)
        if transpose_x or transpose_other else flow.matmul(x, other)"""

FAMILY = Family(
    spellings={
        "matmul": _MATMUL,
        **{op: f"flow.{op}(x, other)" for op in ("mm", "bmm", "mv", "dot")},
        **{op: f"flow.{op}(x, left, right, beta=beta, alpha=alpha)" for op in ("addmm", "baddbmm")},
        "linear": "F.linear(x, weight, bias)",
        "tensordot": "flow.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "einsum": products.einsum("flow.einsum"),
        "cross": "flow.linalg.cross(x, other, dim)",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))",
            kernel="flow._C.bias_add(x, bias, axis=1 if data_format == 'NCHW' else x.ndim - 1)",
        ),
    },
    variants={
        "matmul": products.in_chunks(_MATMUL),
        "cross": [Variant("as flow.cross", "flow.cross(x, other, dim)")],
    },
    exemptions=(
        Convention(
            "addmm",
            lambda _: {"may_read_x": True},
            "nothing is promised about NaN when beta is 0",
            lambda a: a.beta == 0,
            source="the formula of flow.addmm",
        ),
        Gap(
            "linear",
            lambda a: a.x.ndim == 1,
            "the input is documented to have a batch axis",
            source="F.linear: Shape",
        ),
        Gap("dot", lambda a: a.x.ndim == a.other.ndim == 2, "dot takes no batches", source="flow.dot: Shape"),
        Gap(
            "matmul",
            lambda a: (a.transpose_x or a.transpose_other) and 1 in (a.x.ndim, a.other.ndim),
            "the transpose flags are for two matrices",
            source="a vector has no two axes to transpose",
        ),
    ),
)
