"""Which pairs of boundary features an op has met on a target, and which combinations that has refused.

A set of features is an integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# The structures that must have been refused for one reason, until what they share is taken for its cause.
_REFUSALS_NEEDED = 3


class RefusedFeatures(NamedTuple):
    """What a target has been seen to refuse in one dtype, for one reason."""

    reason: str
    dtype: str
    features: int
    """Those that all of the refused structures have."""
    structures: int


class Record(NamedTuple):
    """A coverage as plain data."""

    version: str
    structures: int
    names: list[str]
    met: list[int]
    """For each name, the features that it was judged together with."""
    refusals: list[RefusedFeatures]


Records = dict[tuple[str, str], Record]
"""By kind of target, and op."""


def places(features: int) -> list[int]:
    found = []
    while features:
        found.append(highest := features.bit_length() - 1)
        features ^= 1 << highest
    return found


class FeatureBits(dict[str, int]):
    """The places of one op's features, which are numbered as they turn up."""

    def __missing__(self, name: str) -> int:
        place = self[name] = len(self)
        return place

    def encoded(self, names: Iterable[str]) -> int:
        return sum({1 << self[name] for name in names})


class Coverage:
    def __init__(self, bits: FeatureBits, version: str) -> None:
        self._bits, self._version = bits, version
        self.met = defaultdict[int, int](int)
        self.structures = 0
        self._refusals: dict[tuple[str, str], RefusedFeatures] = {}
        self._proven: list[RefusedFeatures] = []

    def unmet(self, features: int) -> int:
        """The number of pairs among `features` that are not met yet, each counted from both ends."""
        return sum([(features & ~self.met[place]).bit_count() for place in places(features)])

    def meet(self, structure: int, details: Iterable[int]) -> int:
        """A structure was judged with each of these sets of further features. Returns what was new."""
        met, new_pairs, everything = self.met, 0, structure
        for detail in details:
            everything |= detail
            for place in places(detail):
                met[place] |= structure | detail
        for place in places(structure):
            new_pairs += (structure & ~met[place]).bit_count()
            met[place] |= everything
        self.structures += 1
        if self._proven:
            self._review()
        return new_pairs

    def refuse(self, reason: str, dtype: str, features: int) -> None:
        earlier = self._refusals.get((reason, dtype))
        if earlier:
            features &= earlier.features
        self._refusals[reason, dtype] = RefusedFeatures(
            reason, dtype, features, earlier.structures + 1 if earlier else 1
        )
        self._review()

    def _review(self) -> None:
        """What has also been judged is not the cause."""
        self._proven = [
            refusal
            for refusal in self._refusals.values()
            if refusal.structures >= _REFUSALS_NEEDED and self.unmet(refusal.features)
        ]

    def refusal(self, features: int) -> str:
        """The reason for which a case with `features` would be refused, if that is known."""
        for refusal in self._proven:
            if refusal.features & features == refusal.features:
                return refusal.reason
        return ""

    def record(self) -> Record:
        names = list(self._bits)
        met = [self.met[place] for place in range(len(names))]
        return Record(self._version, self.structures, names, met, list(self._refusals.values()))

    def absorb(self, record: Record) -> None:
        """Another version may support more, so only this one's refusals are kept."""
        own = [self._bits[name] for name in record.names]
        is_same = own == list(range(len(own)))

        def renumbered(features: int) -> int:
            return features if is_same else sum(1 << own[place] for place in places(features))

        for place, features in zip(own, record.met, strict=True):
            self.met[place] |= renumbered(features)
        self.structures = max(self.structures, record.structures)
        for refusal in record.refusals if record.version == self._version else ():
            self._refusals[refusal.reason, refusal.dtype] = refusal._replace(
                features=renumbered(refusal.features)
            )
        self._review()


def merged(old: Record, new: Record) -> Record:
    coverage = Coverage(FeatureBits(), new.version)
    coverage.absorb(old)
    coverage.absorb(new)
    return coverage.record()
