"""OneFlow: the reduction family."""

from fuzzops.adapters.adapter import Convention, Gap, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{
            name: f"flow.{name}(x) if dim is None else flow.{name}(x, dim, keepdim)"
            for name in ("sum", "mean", "prod")
        },
        "amax": "flow.amax(x, dim, keepdim)",
        "argmax": "flow.argmax(x, dim, keepdim)",
        "cumsum": "flow.cumsum(x, dim)",
    },
    gaps=(
        Gap("sum mean prod cumsum", lambda a: a.dtype, "there is no dtype argument"),
        Gap("sum mean prod argmax", lambda a: a.dim is None and a.keepdim, "keepdim needs an axis"),
    ),
    conventions=(
        Convention(
            "prod", lambda a: {} if a.x.dtype == "bool" else {"dtype": a.x.dtype}, "integers keep their dtype"
        ),
        Convention(
            "argmax", lambda _: {"any_tie": True}, "it is not documented which of several maxima wins"
        ),
    ),
    refusals=(
        Refusal(r"number of dims don't match", "x must have an axis", "argmax", lambda a: not a.x.ndim),
    ),
)
