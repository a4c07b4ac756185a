"""Probes: what is done with a case besides the plain call. Their names are stored in corpora.

A probe is the name of its check, which more words may follow, as in "invalid axis". Or it is the name of
one of an adapter's variants, or `STRIDED_UPSTREAM`.
"""

PURITY, DETERMINISM, VARIANTS, INVALID = "purity", "determinism", "variants", "invalid"
IN_PLACE, OUT = "in-place", "out="
STRIDED_OUT, TRANSPOSED_OUT = "out= a strided view", "out= a transposed view"
SEQUENCE = "sequence"
REFILL, TWO_BACKWARDS = "sequence with a refill", "sequence with two backwards"
ANOTHER_CALL = "sequence with another call"
LARGER_CALL = "sequence with a larger call"
LARGER_BATCH = "sequence with a larger batch"
LARGER = (LARGER_CALL, LARGER_BATCH)
OPCHECK, COMPILED = "opcheck", "opcheck under torch.compile"
FORWARD_AD, SECOND_DERIVATIVE, VMAP, METADATA = "forward-ad", "second-derivative", "vmap", "metadata"
FORWARD_OVER_REVERSE = "second-derivative by forward over reverse"
FORWARD_OVER_FORWARD = "second-derivative by forward over forward"
DISTRIBUTION = "distribution"
HUGE = "past 2^31 elements"
"""A variant of every op that treats each row by itself: see `adapters/tiling.py`."""
UNCOVERED = "invalid call"
"""It breaks a constraint that a framework need not have. So eager mode decides whether it is an error."""
LONG = "long-reduction"
"""The case is repeated to tens of millions of elements: see `repetition.py`."""

UPSTREAM = "upstream"
"""The name of the upstream gradient, as an input that must stay unchanged."""


def upstream_name(place: int) -> str:
    """Of the upstream gradient for the result at `place`."""
    return f"{UPSTREAM}_{place}" if place else UPSTREAM


def is_invalid(probe: str) -> bool:
    """Whether the case breaks a constraint of its op on purpose."""
    return probe.startswith(f"{INVALID} ")


def variant_of(probe: str) -> str:
    """The plainest probe of its kind."""
    if (check := probe.partition(" ")[0]) in (SECOND_DERIVATIVE, VMAP):
        return check
    return OUT if probe.startswith(OUT) else ANOTHER_CALL if probe in LARGER else probe
