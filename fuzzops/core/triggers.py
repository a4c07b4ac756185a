"""Triggers: the features that a shrunk case still needs, less those that it has by chance."""

from collections.abc import Iterable

from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.features import CHANNELS_LAST, LOW_RANKS, feature, features

_INEXACT = "a slight error"
_NUMERICAL = frozenset({"large values", "small values", "half precision"})


def is_edge(trigger: frozenset[str]) -> bool:
    """Whether a bug needs NaN, an infinity, extremes, an empty tensor or an invalid call."""
    return any(feature(name).is_edge for name in trigger)


def inexactness(inexact: bool) -> frozenset[str]:
    return frozenset({_INEXACT} if inexact else ())


def shown_by(case: Case, inexact: bool) -> frozenset[str]:
    """What a failure has for a trigger to match. A slight inaccuracy never explains a gross error."""
    return features(case) | inexactness(inexact)


def trigger_of(case: Case, inexact: bool) -> frozenset[str]:
    """The trigger of a shrunk case. Where a small inaccuracy first shows is chance, and no part of it."""
    found = shown_by(case, inexact)
    if found & _NUMERICAL:
        # So is the length at which rounding errors have added up.
        found -= {"256+ elements"}
    if case.probe in probes.INPUT_OUTS:
        # The input's own features say as much.
        found -= {*probes.OUT_LAYOUTS}
    kept = (given for given in map(feature, found) if not (inexact and given.is_incidental))
    return frozenset(given.name for given in kept if given.kind != "place")


def removable(trigger: frozenset[str]) -> frozenset[str]:
    return trigger - {_INEXACT}


def is_leftover(name: str, trigger: frozenset[str]) -> bool:
    """Whether shrinking may be left with that feature by chance, in a bug that needs only `trigger`."""
    kind = feature(name).kind
    if kind == "size":
        # Rounding errors add up, so fewer elements may need values that shrinking cannot find.
        return bool(trigger & _NUMERICAL)
    if name == CHANNELS_LAST:
        return "a transposed view" in trigger
    if name == "float64":
        # What cancels or overflows in float64 does so at other values in float32.
        return bool(trigger & {"large values", "small values"})
    return kind in ("gradient", "place") or name in ("negative values", _INEXACT, *LOW_RANKS)


def without_gradients(found: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in found if feature(name).kind != "gradient")


def without_dtypes(found: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in found if feature(name).kind != "dtype")


def notable(trigger: frozenset[str]) -> list[str]:
    """The features worth naming in a title: not those that others imply, nor a low rank."""
    implied = {feature(name).implies for name in trigger} | {_INEXACT, *LOW_RANKS}
    return sorted(without_gradients(trigger) - implied, key=str.lower)
