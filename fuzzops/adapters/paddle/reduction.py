"""PaddlePaddle: reductions and scans."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core import dtypes, probes

FAMILY = Family(
    spellings={
        **{name: f"paddle.{name}(x, dim, keepdim=keepdim, dtype=dtype)" for name in ("sum", "mean", "prod")},
        "nansum": "paddle.nansum(x, dim, dtype, keepdim)",
        **{
            name: f"paddle.{name}(x, dim, keepdim)"
            for name in (
                "nanmean",
                "all",
                "any",
                "count_nonzero",
                "amax",
                "amin",
                "argmax",
                "argmin",
                "logsumexp",
            )
        },
        **{
            name: f"paddle.{name}(x) if dim is None else paddle.compat.{name}(x, dim, keepdim)"
            for name in ("max", "min")
        },
        "var": "paddle.var(x, dim, keepdim=keepdim, correction=correction)",
        "std": "paddle.std(x, dim, bool(correction), keepdim)",
        "vector_norm": "paddle.linalg.vector_norm(x, ord, dim, keepdim, dtype=dtype)",
        **{name: f"paddle.{name}(x, dim, dtype=dtype)" for name in ("cumsum", "cumprod")},
        **{name: f"paddle.{name}(x, dim)" for name in ("cummax", "cummin", "logcumsumexp")},
        "diff": "paddle.diff(x, n, dim, prepend, append)",
    },
    in_place="cumsum cumprod",
    out="sum mean prod all any amax amin var logsumexp vector_norm cumsum cumprod diff",
    variants={
        **{
            f"a{name}": [Variant(f"as paddle.{name}", f"paddle.{name}(x, dim, keepdim)")]
            for name in ("max", "min")
        },
        **{
            name: [
                Variant(
                    probes.OUT, f"paddle.compat.{name}(x, dim, keepdim, out=out)", lambda a: a.dim is not None
                )
            ]
            for name in ("max", "min")
        },
        **{
            name: [Variant("with int32 indices", f"paddle.{name}(x, dim, keepdim, 'int32').astype('int64')")]
            for name in ("argmax", "argmin")
        },
    },
    exemptions=(
        Gap(
            "std",
            lambda a: a.correction not in (0, 1),
            "there is only the switch `unbiased`",
            source="the signature of paddle.std",
        ),
        Gap("diff", lambda a: a.n == 0, "the order must be positive", source="paddle.diff: n"),
        Gap(
            "sum nansum",
            lambda a: a.dtype == "float64" and a.x.dtype in dtypes.HALVES,
            "dtype is that of the result, and half types are summed in float32 all the same",
            source="paddle.sum and paddle.nansum: dtype",
        ),
        Convention(
            "sum nansum",
            lambda a: {} if a.x.dtype in ("bool", "int32") else {"dtype": a.dtype or a.x.dtype},
            "only bool and int32 are summed in int64",
            source="paddle.sum: Returns",
        ),
        Convention(
            "prod cumprod",
            lambda a: {"dtype": a.dtype or a.x.dtype},
            "the result has the dtype of the input",
            source="paddle.prod and paddle.cumprod: dtype",
        ),
        Convention(
            "argmax argmin max min",
            lambda _: {"any_tie": True},
            "it is not documented which of several extremes wins",
            devices="!cpu",
            source="paddle.argmax and paddle.compat.max name no tie",
        ),
        Convention(
            "max min",
            lambda a: {"all_to_each": a.dim is None},
            "each of several extremes is documented to get the whole gradient",
            devices="!cpu",
            source="paddle.max: the note on amax",
        ),
        Refusal(
            r"input dim of CumprodOp should be",
            "the axis must be in [-rank, rank)",
            "cumprod",
            lambda a: not a.x.ndim,
            source="paddle.cumprod: dim",
        ),
        Refusal(
            r"Non-CUDA GPU placed Tensor does not have",
            "the dtype needs a GPU",
            "max min",
            devices="!cuda",
            dtypes="!float32 !float64 !int32 !int64 !uint8",
            source="paddle.compat.max: input",
        ),
        Refusal(
            r"dimensions of logsumexp should be less or equal",
            "the rank is limited",
            "logsumexp",
            lambda a: a.x.ndim > 4,
            source="paddle.logsumexp: x",
        ),
    ),
)
