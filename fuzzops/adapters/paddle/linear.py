"""PaddlePaddle: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family

_MATMUL = "paddle.matmul(x, other, transpose_x, transpose_other)"

FAMILY = Family(
    spellings={
        "matmul": _MATMUL,
        **{op: f"paddle.{op}(x, other)" for op in ("mm", "bmm", "mv", "dot", "inner", "outer", "kron")},
        **{op: f"paddle.{op}(x, left, right, beta=beta, alpha=alpha)" for op in ("addmm", "baddbmm")},
        "linear": "F.linear(x, weight.T, bias)",
        "bilinear": "F.bilinear(x, other, weight, None if bias is None else bias.unsqueeze(0))",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape([*bias.shape] + [1] * (x.ndim - 2)))"
        ),
        "tensordot": "paddle.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "einsum": products.einsum("paddle.einsum"),
        "cross": "paddle.cross(x, other, dim)",
        "vecdot": "paddle.linalg.vecdot(x, other, dim)",
        "trace": "paddle.trace(x, offset, dim1, dim2)",
        "cdist": "paddle.cdist(x, other, p, compute_mode)",
    },
    in_place="addmm baddbmm",
    out="matmul bmm dot outer",
    variants={
        "matmul": products.in_chunks(_MATMUL),
        "linear": [Variant("as paddle.compat", "paddle.compat.nn.functional.linear(x, weight, bias)")],
    },
    exemptions=(
        Gap(
            "bilinear",
            lambda a: a.x.ndim == a.other.ndim != 2,
            "the inputs are documented to be matrices",
            source="paddle.nn.Bilinear: x1 and x2",
        ),
        Gap(
            "einsum",
            products.sums_an_ellipsis,
            "an ellipsis is documented to be needed in the output",
            source="paddle.einsum: explicit output labels",
        ),
        Gap(
            "cross",
            lambda a: a.x.shape != a.other.shape and not is_invalid(a),
            "the shapes are documented to be equal",
            source="paddle.cross",
        ),
        Convention(
            "addmm baddbmm",
            lambda _: {"may_read_x": True, "float32_scales": True},
            "the scales are float32 attributes, and nothing is promised about NaN when beta is 0",
            source="the formula of paddle.addmm, and its declaration in paddle/phi/api/include/api.h",
        ),
        Convention(
            "trace",
            lambda _: {"widens": False},
            "the result is documented to have the input's dtype",
            source="paddle.trace: Returns",
        ),
        Leniency(
            "invalid",
            "mm outer",
            "any rank is documented to be taken",
            lambda a: a.probe == "invalid rank",
            source="paddle.mm and paddle.outer",
        ),
    ),
)
