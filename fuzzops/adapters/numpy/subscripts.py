"""NumPy: the subscripts family."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

FAMILY = Family(
    spellings={
        "getitem": subscripts.GETITEM,
        "setitem": subscripts.setitem_on("x.copy()"),
    },
    variants={"setitem": [Variant(IN_PLACE, subscripts.setitem("x"))]},
    exemptions=(
        Gap(
            "getitem setitem",
            subscripts.orders_axes_otherwise,
            "an integer or an empty ellipsis moves the index tensors' axes",
            source=subscripts.NUMPY_RULES,
        ),
    ),
)
