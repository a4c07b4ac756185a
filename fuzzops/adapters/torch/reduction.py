"""PyTorch: reductions and scans."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.creation import DTYPE
from fuzzops.core import probes

_SPREAD = "(x, dim, correction=correction, keepdim=keepdim)"

FAMILY = Family(
    spellings={
        **{name: f"torch.{name}(x, dim, keepdim, {DTYPE})" for name in ("sum", "mean", "nansum")},
        "prod": f"torch.prod(x, {DTYPE}) if dim is None else torch.prod(x, dim, keepdim, {DTYPE})",
        **{name: f"torch.{name}(x, dim, keepdim)" for name in ("nanmean", "all", "any", "argmax", "argmin")},
        "count_nonzero": "torch.count_nonzero(x, dim)",
        **{name: f"torch.{name}(x, () if dim is None else dim, keepdim)" for name in ("amax", "amin")},
        **{
            name: f"torch.{name}(x) if dim is None else torch.{name}(x, dim, keepdim)"
            for name in ("max", "min")
        },
        **{name: f"torch.{name}{_SPREAD}" for name in ("var", "std")},
        "logsumexp": "torch.logsumexp(x, tuple(range(max(x.ndim, 1))) if dim is None else dim, keepdim)",
        "vector_norm": f"torch.linalg.vector_norm(x, ord, dim, keepdim, {DTYPE})",
        **{name: f"torch.{name}(x, dim, {DTYPE})" for name in ("cumsum", "cumprod")},
        **{name: f"torch.{name}(x, dim)" for name in ("cummax", "cummin", "logcumsumexp")},
        "diff": "torch.diff(x, n, dim, prepend, append)",
    },
    in_place="cumsum cumprod",
    out="""sum mean nansum nanmean all any argmax argmin amax amin max min var std logsumexp vector_norm
        cumsum cumprod cummax cummin logcumsumexp diff""",
    variants={
        "prod": [
            Variant(probes.OUT, f"torch.prod(x, dim, keepdim, {DTYPE}, out=out)", lambda a: a.dim is not None)
        ],
        **{
            f"a{name}": [
                Variant(
                    "as torch.aminmax",
                    f"torch.aminmax(x, dim=dim, keepdim=keepdim).{name}",
                    lambda a: not isinstance(a.dim, tuple),
                )
            ]
            for name in ("max", "min")
        },
        **{
            name: [Variant(f"as torch.{name}_mean", f"torch.{name}_mean{_SPREAD}[0]")]
            for name in ("var", "std")
        },
    },
    exemptions=(
        Gap(
            "prod",
            lambda a: a.dim is None and a.keepdim,
            "keepdim needs an axis",
            source="the signatures of torch.prod",
        ),
        Gap(
            "count_nonzero",
            lambda a: a.keepdim,
            "there is no keepdim argument",
            source="the signature of torch.count_nonzero",
        ),
        Convention(
            "all any",
            lambda _: {"result_dtype": "uint8"},
            "uint8 stays uint8",
            dtypes="uint8",
            source="torch.all, torch.any",
        ),
    ),
)
