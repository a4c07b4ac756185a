"""OneFlow: reductions and scans."""

from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.oneflow.creation import DTYPE
from fuzzops.core import dtypes

FAMILY = Family(
    spellings={
        **{
            name: f"flow.{name}(x) if dim is None else flow.{name}(x, dim, keepdim)"
            for name in ("sum", "mean", "prod", "all", "any", "max", "min")
        },
        "nansum": f"flow.nansum(x, {DTYPE}) if dim is None else flow.nansum(x, dim, keepdim, {DTYPE})",
        **{name: f"flow.{name}(x, dim, keepdim)" for name in ("amax", "amin", "argmax", "argmin")},
        **{name: f"flow.{name}(x, dim, bool(correction), keepdim)" for name in ("var", "std")},
        "logsumexp": "flow.logsumexp(x, tuple(range(max(x.ndim, 1))) if dim is None else dim, keepdim)",
        "vector_norm": f"flow.linalg.vector_norm(x, ord, dim, keepdim, {DTYPE})",
        **{name: f"flow.{name}(x, dim, {DTYPE})" for name in ("cumsum", "cumprod")},
    },
    exemptions=(
        Gap("sum mean prod", lambda a: a.dtype, "there is no dtype argument"),
        Gap(
            "sum mean prod nansum all any argmax argmin",
            lambda a: a.dim is None and a.keepdim,
            "keepdim needs an axis",
        ),
        Gap("var std", lambda a: a.correction not in (0, 1), "there is only the switch `unbiased`"),
        Convention(
            "prod", lambda a: {} if a.x.dtype == "bool" else {"dtype": a.x.dtype}, "integers keep their dtype"
        ),
        Convention(
            "argmax argmin max min",
            lambda _: {"any_tie": True},
            "it is not documented which of several extremes wins",
        ),
        Refusal(r"Dimension out of range", "x must have an axis", "var std", lambda a: not a.x.ndim),
        Refusal(r"Variance op not support backward", "there is no such gradient", "var std"),
        Refusal(
            r"only supports (floating point|the float)",
            "it takes float32 and float64",
            "vector_norm",
            dtypes=dtypes.HALVES,
        ),
        Refusal(
            r"number of dims don't match", "x must have an axis", "argmax argmin", lambda a: not a.x.ndim
        ),
    ),
)
