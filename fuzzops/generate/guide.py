"""Steers one op's cases toward the pairs of boundary features that its targets have not met.

While most structures bring something new, each gets few fills, and the stale ones none. As the pairs run
out the fills grow to the number that is cheapest for each case.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from fuzzops.core.case import Case
from fuzzops.core.target import Target
from fuzzops.generate import boundaries
from fuzzops.generate.coverage import Coverage, FeatureBits, Record

# The fills of a structure share its reference, its bookkeeping and the caches that it has warmed.
_FEWEST_FILLS = 5
# In usual batches. A job and its worker start each batch with cold caches.
_LARGEST_BATCH = 4
# The share of the cases that a target is given although it has refused their like, in case that was chance.
_RETRY_SHARE = 0.03
# The weight of the latest structure in a running mean. The novelty looks back over about twenty. What a
# structure gains falls quickly, so that looks back over five.
_SMOOTHING_OF_NOVELTY, _SMOOTHING_OF_GAINS = 0.05, 0.2
# Some stale structures must run, or the novelty could never fall.
_MOST_PASSED_OVER = 0.8
# The fills stay few until the novelty is low, since new pairs come only from new structures.
_FILLS_EXPONENT = 3
# The kinds of values among which a fill's is chosen. With more, their own weights would count for little.
_CANDIDATES = 3
# Below this novelty, choosing among value kinds no longer pays for its time.
_LOW_NOVELTY = 0.2
_NO_PROBE = "no probe"


@dataclass(eq=False)
class _Structure:
    features: int
    dtype: str
    supported: list[Coverage]
    """Of the targets that are not known to refuse it."""
    is_retried: bool
    """Whether the others get it all the same."""
    tried: set[int] = field(default_factory=set)
    """The details that its fills have had."""


Notes = Mapping[Case, tuple[_Structure, int]]
"""What a guide knows of the cases of one batch."""


class Guide:
    def __init__(self, rng: Generator) -> None:
        self._rng, self._bits = rng, FeatureBits()
        self.coverages: dict[Target, Coverage] = {}
        self.novelty = 1.0
        """The share of the latest structures that met a new pair."""
        self._usual_gain = 0.0
        self._cases: dict[Case, tuple[_Structure, int]] = {}
        self._structure: _Structure | None = None

    def add(self, target: Target, version: str, record: Record | None) -> None:
        if target.kind not in self.coverages:
            coverage = self.coverages[target.kind] = Coverage(self._bits, version)
            if record:
                coverage.absorb(record)

    def structures(self, usual: int) -> int:
        """For the next batch. A long one is cheaper, but should not be much of all that the op has had."""
        had = min(coverage.structures for coverage in self.coverages.values())
        return max(usual, min(had // 2, _LARGEST_BATCH * usual))

    def fills(self, first: Case, most: int) -> int:
        """How many cases the structure of `first` deserves. The calls that follow are about it."""
        names = boundaries.of(first)
        features, is_retried = self._bits.encoded(names), self._rng.random() < _RETRY_SHARE
        supported = [coverage for coverage in self.coverages.values() if not coverage.refusal(features)]
        self._structure = _Structure(features, names[0], supported, is_retried)
        if not supported:
            return 1
        gain = max(coverage.unmet(features) for coverage in supported)
        is_stale = gain < self._usual_gain and self._rng.random() < _MOST_PASSED_OVER * self.novelty
        self._usual_gain += _SMOOTHING_OF_GAINS * (gain - self._usual_gain)
        if is_stale:
            return 0
        return round(_FEWEST_FILLS + (most - _FEWEST_FILLS) * (1 - self.novelty) ** _FILLS_EXPONENT)

    def _best(self, structure: _Structure, features: int, names: Sequence[str]) -> int:
        """Which of `names` makes the most new pairs with `features`. The first, if that is a tie."""
        best, best_place, most, tried = 0, 0, -1, structure.tried
        for number, name in enumerate(names):
            place, gain = self._bits[name], 0
            for coverage in () if place in tried else structure.supported:
                gain += (features & ~coverage.met[place]).bit_count()
            if gain > most:
                best, best_place, most = number, place, gain
        tried.add(best_place)
        return best

    def value_kind(self, kinds: Sequence[str]) -> float:
        """For the next fill. `kinds` are what the value kinds stand for, in even steps."""
        assert self._structure
        if self.novelty < _LOW_NOVELTY:
            return self._rng.random()
        value_kinds: list[float] = self._rng.random(_CANDIDATES).tolist()
        names = [kinds[int(value_kind * len(kinds))] for value_kind in value_kinds]
        return value_kinds[self._best(self._structure, self._structure.features, names)]

    def note(self, case: Case, kind: str) -> None:
        assert self._structure
        bits = self._bits
        self._cases[case] = self._structure, 1 << bits[kind] | bool(case.upstream) << bits["gradient"]

    def probe(self, case: Case, probes: Sequence[str]) -> str:
        """The one of `probes` that `case` has most to learn from."""
        structure, details = self._cases[case]
        names = [probe or _NO_PROBE for probe in probes]
        return probes[self._best(structure, structure.features | details, names)]

    def note_probed(self, probed: Case, case: Case) -> None:
        """`probed` runs in place of `case`."""
        structure, details = self._cases[case]
        self._cases[probed] = structure, details | 1 << self._bits[probed.probe or _NO_PROBE]

    def refusal(self, case: Case, coverage: Coverage) -> str:
        """Why a target would refuse `case`, if that is known."""
        structure, details = self._cases.get(case, (None, 0))
        return "" if not structure or structure.is_retried else coverage.refusal(structure.features | details)

    def take_notes(self) -> Notes:
        """Those of the cases so far, for `learn`. The next batch can then be made while this one runs."""
        notes, self._cases = self._cases, {}
        return notes

    def learn(self, answers: Mapping[Target, Iterable[tuple[Case, str]]], notes: Notes | None = None) -> None:
        """Ends a batch. Each case comes with the reason why it was not supported, or with none."""
        notes = self.take_notes() if notes is None else notes
        gains: dict[_Structure, int] = {}
        for target, cases in answers.items():
            judged, refused = defaultdict[_Structure, set[int]](set), dict[tuple[_Structure, str], int]()
            for case, reason in cases:
                structure, details = notes.get(case, (None, 0))
                if structure and reason:
                    refused[structure, reason] = details & refused.get((structure, reason), details)
                elif structure:
                    judged[structure].add(details)
            coverage = self.coverages[target.kind]
            for structure, seen in judged.items():
                gains[structure] = gains.get(structure, 0) + coverage.meet(structure.features, seen)
            for (structure, reason), details in refused.items():
                coverage.refuse(reason, structure.dtype, structure.features | details)
        for gain in gains.values():
            self.novelty += _SMOOTHING_OF_NOVELTY * (bool(gain) - self.novelty)
