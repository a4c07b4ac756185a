"""The corpus that is installed with fuzzops, so that a user sees which findings are known already."""

from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fuzzops.core.target import target_of
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.store import Corpus


def corpus() -> Corpus:
    spec = find_spec("fuzzops.shipped")
    installed = (Path(folder) for folder in (spec and spec.submodule_search_locations) or ())
    # In a checkout it lies beside the package.
    return Corpus(next(filter(Path.is_dir, installed), Path(__file__).parents[2] / "corpus"))


def _signature(heading: Heading) -> tuple[object, ...]:
    return heading.op, target_of(heading.target).kind, heading.check, heading.symptom


@cache
def _by_signature() -> dict[tuple[object, ...], list[Heading]]:
    found = defaultdict(list)
    for heading in corpus().headings(lambda _: None):
        found[_signature(heading)].append(heading)
    return found


def same_bug(heading: Heading) -> Heading | None:
    """The shipped entry that fails in the same way, and whose trigger this one has."""
    alike = [
        known for known in _by_signature().get(_signature(heading), ()) if known.trigger <= heading.trigger
    ]
    return max(alike, key=lambda heading: len(heading.trigger), default=None)
