"""PaddlePaddle: reductions that skip elements, histograms, and integrals."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.tensor import Tensor

_EVEN_BINS = "x, bins, *(range or (0, 0))"

FAMILY = Family(
    spellings={
        "nanmedian": "paddle.nanmedian(x, dim, keepdim, 'min')",
        "nanquantile": "paddle.nanquantile(x, q, dim, keepdim, interpolation)",
        "sum_to_size": "paddle.reduce_as(x, paddle.zeros(size, x.dtype))",
        "histc": "paddle.histogram(x, bins, min, max)",
        "histogram": f"""paddle.histogram({_EVEN_BINS}, weight, density).astype('float32'),
        paddle.histogram_bin_edges({_EVEN_BINS})""",
        "histogramdd": """(lambda hist, edges: (hist, *edges))(
        *paddle.histogramdd(x, list(bins) if isinstance(bins[0], int) else bins, range, density, weight))""",
        **{
            op: f"paddle.{op}(x, points, dx if points is None else None, dim)"
            for op in ("trapezoid", "cumulative_trapezoid")
        },
    },
    variants={
        "nanquantile": [
            Variant(
                "as paddle.nanmedian",
                "paddle.nanmedian(x, dim, keepdim)",
                lambda a: a.q == 0.5 and a.interpolation in ("linear", "midpoint"),
            )
        ]
    },
    exemptions=(
        Convention(
            "histc",
            lambda _: {"in_int64": True},
            "counts are int64",
            source="the example of paddle.histogram",
        ),
        Gap(
            "histogram",
            lambda a: isinstance(a.bins, Tensor) or a.x.dtype != "float32",
            "the bins are equal, and their edges are float32",
            source="the signature of paddle.histogram; paddle.histogram_bin_edges: Returns",
        ),
        Refusal(
            "The data type of input must be Tensor, and dtype should be one of",
            "the dtype is not among those documented",
            "trapezoid cumulative_trapezoid",
            dtypes="bfloat16",
            source="paddle.trapezoid and paddle.cumulative_trapezoid: y",
        ),
        Refusal(
            r"Axis should be None",
            "the axis must be in [-rank, rank)",
            "nanquantile",
            lambda a: not a.x.ndim,
            source="paddle.nanquantile: axis",
        ),
    ),
)
