"""OneFlow: the subscripts family."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

FAMILY = Family(
    spellings={
        "getitem": subscripts.GETITEM,
        "setitem": subscripts.setitem_on("x.clone()"),
    },
    variants={"setitem": [Variant(IN_PLACE, subscripts.setitem("x"))]},
    exemptions=(
        Refusal(
            r"Step must be greater than zero",
            "there are no negative steps",
            "getitem setitem",
            source="flow.flip: unlike NumPy's, a view cannot run backward, so a reversal takes a copy",
        ),
    ),
)
