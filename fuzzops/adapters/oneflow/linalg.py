"""OneFlow: linear algebra."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={"inv": "flow.linalg.inv(x)", "matrix_norm": "flow.linalg.matrix_norm(x, ord, dim, keepdim)"},
    exemptions=(
        Gap(
            "matrix_norm",
            lambda a: a.ord in ("nuc", 2, -2),
            "the norms of singular values are documented as not supported",
            source="flow.linalg.matrix_norm",
        ),
    ),
)
