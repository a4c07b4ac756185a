"""PyTorch: reductions that skip elements or give two results, histograms, and calculus."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT

_MASKED = ("sum", "prod", "mean", "amax", "amin", "logsumexp")
_BINNING = "bins, **({} if range is None else {'range': range}), weight=weight, density=density"


def _integral(name: str) -> str:
    return f"torch.{name}(x, dx=dx, dim=dim) if points is None else torch.{name}(x, points, dim=dim)"


FAMILY = Family(
    spellings={
        "nanmedian": "torch.nanmedian(x) if dim is None else torch.nanmedian(x, dim, keepdim)",
        "nanquantile": """torch.nanquantile(
            x, x.new_tensor(q) if isinstance(q, tuple) else q, dim, keepdim, interpolation=interpolation)""",
        **{
            op: f"torch.{op}(x, dim, correction=correction, keepdim=keepdim)"
            for op in ("var_mean", "std_mean")
        },
        "aminmax": "torch.aminmax(x, dim=dim, keepdim=keepdim)",
        "sum_to_size": "x.sum_to_size(size)",
        **{f"masked_{name}": f"torch.masked.{name}(x, dim, keepdim=keepdim, mask=mask)" for name in _MASKED},
        "masked_log_softmax": "torch.masked.log_softmax(x, dim, mask=mask)",
        "softmin": "F.softmin(x, dim, dtype=getattr(torch, dtype) if dtype else None)",
        "histc": "torch.histc(x, bins, min, max)",
        "histogram": f"torch.histogram(x, {_BINNING})",
        "histogramdd": f"(lambda hist, edges: (hist, *edges))(*torch.histogramdd(x, {_BINNING}))",
        **{op: _integral(op) for op in ("trapezoid", "cumulative_trapezoid")},
        "gradient": """torch.gradient(x, spacing=spacing if isinstance(spacing, (int, float)) else (spacing,),
            dim=dim, edge_order=edge_order)""",
    },
    out="nanquantile aminmax histc histogram",
    variants={
        "nanmedian": [Variant(OUT, "torch.nanmedian(x, dim, keepdim, out=out)", lambda a: a.dim is not None)],
        "trapezoid": [Variant("as torch.trapz", _integral("trapz"))],
    },
)
