"""PyTorch: the indexing family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE, OUT

FAMILY = Family(
    spellings={
        "gather": "torch.gather(x, dim, index)",
        "index_select": "torch.index_select(x, dim, index)",
        "gather_nd": "x[index.unbind(-1)] if index.shape[-1] else x.expand(index.shape[:-1] + x.shape)",
        "argwhere": "torch.argwhere(x) if dtype == 'int64' else torch.argwhere(x).int()",
        "take": "torch.take(x, index)",
    },
    out="gather index_select take",
    variants={
        "argwhere": [Variant(OUT, "torch.nonzero(x, out=out)", lambda a: a.dtype == "int64")],
    },
    exemptions=(
        Gap("take", lambda a: a.mode != "raise", "there is no mode", source="the signature of torch.take"),
        Refusal(
            r"Expected a long tensor for index",
            "the index must be int64",
            "take",
            when=lambda a: a.index.dtype != "int64",
            source="torch.take: LongTensor",
        ),
        Leniency(
            "variants",
            "masked_fill index_fill index_put setitem fill_diagonal",
            "a write to an expanded tensor may give any result",
            lambda a: a.probe == IN_PLACE and a.x.overlaps,
            source="the warning in torch.Tensor.expand",
        ),
    ),
)
