"""PyTorch: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_MATMUL = "torch.matmul(x.mT if transpose_x else x, other.mT if transpose_other else other)"
_ADDED = ("addmm", "baddbmm")

FAMILY = Family(
    spellings={
        "matmul": _MATMUL,
        **{op: f"torch.{op}(x, other)" for op in ("mm", "bmm", "mv", "dot", "inner", "outer", "kron")},
        **{op: f"torch.{op}(x, left, right, beta=beta, alpha=alpha)" for op in _ADDED},
        "linear": "F.linear(x, weight, bias)",
        "bilinear": "F.bilinear(x, other, weight, bias)",
        "bias_add": Fused("x + (bias if data_format == 'NHWC' else bias.view((-1,) + (1,) * (x.ndim - 2)))"),
        "tensordot": "torch.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "einsum": products.einsum("torch.einsum"),
        "cross": "torch.linalg.cross(x, other, dim=dim)",
        "vecdot": "torch.linalg.vecdot(x, other, dim=dim)",
        "trace": "torch.trace(x)",
        "cdist": "torch.cdist(x, other, p, compute_mode)",
    },
    in_place="addmm baddbmm",
    out="matmul mm bmm mv dot inner outer kron addmm baddbmm tensordot cross vecdot",
    variants={
        "matmul": products.in_chunks(_MATMUL),
        "cross": [Variant("as torch.cross", "torch.cross(x, other, dim)")],
    },
    exemptions=(
        Gap("dot", lambda a: a.x.ndim == a.other.ndim == 2, "dot takes no batches", source="torch.dot"),
        Gap(
            "trace",
            lambda a: (a.x.ndim > 2, a.offset, a.dim1, a.dim2) != (False, 0, 0, 1),
            "trace takes only a matrix",
            source="torch.trace",
        ),
    ),
)
