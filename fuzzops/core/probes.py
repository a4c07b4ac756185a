"""Probes: what is done with a case besides the plain call. Their names are stored in corpora.

A probe is the name of its check, which more words may follow, as in "invalid axis". Or it is the name of
one of an adapter's variants, or one of `UPSTREAM_LAYOUTS`.
"""

from fuzzops.core.case import CHANNELS_LAST_UPSTREAM, STRIDED_UPSTREAM, Case
from fuzzops.core.tensor import CONJUGATE, NEGATIVE

PURITY, DETERMINISM, VARIANTS, INVALID = "purity", "determinism", "variants", "invalid"
IN_PLACE, OUT = "in-place", "out="
STRIDED_OUT, TRANSPOSED_OUT = "out= a strided view", "out= a transposed view"
CHANNELS_LAST_OUT = "out= a channels-last tensor"
OUT_LAYOUTS = (STRIDED_OUT, TRANSPOSED_OUT, CHANNELS_LAST_OUT)
LAZY_OUTS = {"out= a conjugate view": CONJUGATE, "out= a negative view": NEGATIVE}
"""Each with its name in `Tensor.lazy`."""
INPUT_OUTS = ("out= the first input", "out= the second input", "out= the third input")
"""The first result is written to one of the case's tensors."""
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


def input_outs(case: Case) -> dict[str, str]:
    """For each of `INPUT_OUTS` that the call has an argument for, the name of that tensor."""
    return dict(zip(INPUT_OUTS, case.calls[0].operands.values(), strict=False))


def written_input(case: Case) -> str | None:
    """The name of the tensor that the case's variant writes its first result to, if that is an input."""
    if case.probe == IN_PLACE:
        return next(iter(case.tensors), None)
    return input_outs(case).get(case.probe) if case.probe in INPUT_OUTS else None


def variant_of(probe: str) -> str:
    """The plainest probe of its kind."""
    if probe == CHANNELS_LAST_UPSTREAM:
        return STRIDED_UPSTREAM
    if (check := probe.partition(" ")[0]) in (SECOND_DERIVATIVE, VMAP):
        return check
    return OUT if probe.startswith(OUT) else ANOTHER_CALL if probe in LARGER else probe
