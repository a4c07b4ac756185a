"""The corpus that is installed with fuzzops, so that a user sees which findings are known already."""

from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.grouping import target_of
from fuzzops.corpus.store import Corpus


def corpus() -> Corpus:
    spec = find_spec("fuzzops.shipped")
    installed = (Path(each) for each in (spec and spec.submodule_search_locations) or ())
    # In a checkout it lies beside the package.
    return Corpus(next(filter(Path.is_dir, installed), Path(__file__).parents[2] / "corpus"))


def _complaint(heading: Heading) -> tuple[object, ...]:
    return heading.op, target_of(heading.target).kind, heading.check, heading.symptom


@cache
def _by_complaint() -> dict[tuple[object, ...], list[Heading]]:
    found = defaultdict(list)
    for each in corpus().headings(lambda _: None):
        found[_complaint(each)].append(each)
    return found


def twin(heading: Heading) -> Heading | None:
    """The shipped entry that fails in the same way, and whose trigger this one has."""
    alike = [each for each in _by_complaint().get(_complaint(heading), ()) if each.trigger <= heading.trigger]
    return max(alike, key=lambda each: len(each.trigger), default=None)
