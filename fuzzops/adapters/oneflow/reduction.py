"""OneFlow: reductions and scans."""

from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.oneflow.creation import DTYPE
from fuzzops.core import dtypes

FAMILY = Family(
    spellings={
        **{
            name: f"flow.{name}(x) if dim is None and not keepdim else flow.{name}(x, dim, keepdim)"
            for name in ("sum", "mean", "prod", "all", "any", "max", "min")
        },
        "nansum": f"""flow.nansum(x, {DTYPE}) if dim is None and not keepdim
        else flow.nansum(x, dim, keepdim, {DTYPE})""",
        **{name: f"flow.{name}(x, dim, keepdim)" for name in ("amax", "amin", "argmax", "argmin")},
        **{name: f"flow.{name}(x, dim, bool(correction), keepdim)" for name in ("var", "std")},
        "logsumexp": "flow.logsumexp(x, tuple(range(max(x.ndim, 1))) if dim is None else dim, keepdim)",
        "vector_norm": f"flow.linalg.vector_norm(x, ord, dim, keepdim, {DTYPE})",
        **{name: f"flow.{name}(x, dim, {DTYPE})" for name in ("cumsum", "cumprod")},
    },
    exemptions=(
        Gap(
            "sum mean prod",
            lambda a: a.dtype,
            "there is no dtype argument",
            source="the signatures of flow.sum, mean and prod",
        ),
        Gap(
            "argmax argmin",
            lambda a: a.dim is None and a.keepdim,
            "keepdim needs an axis",
            source="flow.argmax: keepdim",
        ),
        Gap(
            "var std",
            lambda a: a.correction not in (0, 1),
            "there is only the switch `unbiased`",
            source="flow.var: unbiased",
        ),
        Convention(
            "prod",
            lambda a: {} if a.x.dtype == "bool" else {"dtype": a.x.dtype},
            "integers keep their dtype",
            source="flow.prod names no wider dtype",
        ),
        Convention(
            "argmax argmin max min",
            lambda _: {"any_tie": True},
            "it is not documented which of several extremes wins",
            devices="!cpu",
            source="flow.argmax and flow.max name no tie",
        ),
        Refusal(
            r"only supports (floating point|the float)",
            "it takes float32 and float64",
            "vector_norm",
            dtypes=dtypes.HALVES,
            source="flow.linalg.vector_norm",
        ),
    ),
)
