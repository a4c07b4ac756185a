"""NumPy: the subscripts family."""

from typing import Any

from fuzzops.adapters import subscripts
from fuzzops.adapters.adapter import Gap, Variant
from fuzzops.adapters.family import Family
from fuzzops.case import Tensor
from fuzzops.probes import IN_PLACE


def _orders_axes_otherwise(call: Any) -> bool:
    ranks = [getattr(item, "ndim", 0) for item in call.key if isinstance(item, (int, Tensor))]
    return any(ranks) and (not all(ranks) or (len(ranks) > 1 and "..." in call.key))


FAMILY = Family(
    spellings={
        "getitem": subscripts.GETITEM,
        "setitem": subscripts.setitem_on("x.copy()"),
    },
    variants={"setitem": [Variant(IN_PLACE, subscripts.setitem("x"))]},
    gaps=(
        Gap(
            "getitem setitem",
            _orders_axes_otherwise,
            "an integer or an empty ellipsis moves the index tensors' axes",
        ),
    ),
)
