"""What adapters share about norms."""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import breaks, is_invalid
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.shared_exemptions import NORMS_BROADCAST


def parameters_broadcast(ops: str) -> Leniency:
    return Leniency(
        "invalid", ops, NORMS_BROADCAST.reason, breaks("shape", "rank"), source=NORMS_BROADCAST.source
    )


def norm_is_floored(call: Any) -> bool:
    """Whether `eps` may stand in for a norm. No norm is below the largest element."""
    if is_invalid(call):
        return False
    return bool((np.abs(call.x.values).max(call.dim, initial=0) <= call.eps).any())
