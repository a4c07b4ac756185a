"""PyTorch: the subscripts family."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

FAMILY = Family(
    spellings={
        "getitem": subscripts.GETITEM,
        "setitem": subscripts.setitem_on("x.clone()"),
        "index_put": "torch.index_put(x, indices, values, accumulate)",
    },
    in_place="index_put",
    variants={"setitem": [Variant(IN_PLACE, subscripts.setitem("x"))]},
    exemptions=(
        Gap(
            "getitem setitem",
            subscripts.steps_back,
            "torch has no negative steps",
            source="torch.flip: unlike NumPy's, a view cannot run backward, so a reversal takes a copy",
        ),
    ),
)
