"""OneFlow: the repeating family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "expand": "flow.expand(x, size)",
        "repeat": "flow.repeat(x, repeats)",
        "repeat_interleave": "flow.repeat_interleave(x, repeats, **({} if dim is None else {'dim': dim}))",
        "broadcast_tensors": "flow.broadcast_tensors(*tensors)",
        "meshgrid": "flow.meshgrid(*tensors, indexing=indexing)",
    },
    variants={
        "expand": [Variant("as broadcast_to", "flow.broadcast_to(x, size)", lambda a: -1 not in a.size)],
        "repeat": [Variant("as tile", "flow.tile(x, repeats)")],
    },
)
