"""NumPy: the subscripts family."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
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
        Refusal(
            "^ValueError: setting an array element with a sequence",
            "one element takes only a value without axes",
            "setitem",
            lambda a: len(a.key) == a.x.ndim and getattr(a.value, "ndim", 0) > 0,
            source="NumPy 1.25 release notes: only arrays with ndim == 0 are treated as scalars",
        ),
    ),
)
