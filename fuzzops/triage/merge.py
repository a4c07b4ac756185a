"""Joins corpora, as those of the shards of one run. No finding is replaced, and the sources are only read."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fuzzops.core.errors import UsageError
from fuzzops.core.finding import BY_RUN, EVIDENCE, Finding, Signature
from fuzzops.corpus import entry_format, verdicts
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import by_member, by_pointers, grouped
from fuzzops.corpus.store import CASE, Corpus, reproducer_in
from fuzzops.triage import merge_groups
from fuzzops.triage.dedup import same_entry
from fuzzops.triage.filing import succeeding
from fuzzops.triage.merge_groups import Origin, Pointer, Tie


class Merged(NamedTuple):
    finding: Finding
    source: Path
    existing: Finding | None
    """The entry that had its bug already."""
    changed: tuple[str, ...] = ()
    """The fields that `existing` has taken from it."""
    conflicts: tuple[verdicts.Conflict, ...] = ()

    @property
    def stored(self) -> Finding:
        return self.existing or self.finding


class Regrouped(NamedTuple):
    """An entry has come into another group."""

    id: str
    group: str
    inherited: tuple[str, ...] = ()
    """The fields of the group's verdict that it has taken, if that is what is told."""


def _files(folder: Path) -> Iterator[Path]:
    """A link could lead anywhere on the machine, and a corpus is often published."""
    for path in folder.iterdir():
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise UsageError(f"{path} is no regular file, so its entry is not merged.")
        if path.is_file():
            yield path
        elif path.name != "__pycache__":
            yield from _files(path)


def _contents(folder: Path) -> dict[str, bytes]:
    try:
        return {str(path.relative_to(folder)): path.read_bytes() for path in _files(folder)}
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error.strerror}.") from None


def _precedence(finding: Finding) -> tuple[bool, bool, int, int]:
    """Of duplicates the one that is kept has a verdict, or else the plainest trigger and the least size."""
    plainness = not finding.shrunk, len(finding.identity.trigger), finding.case.elements
    return finding.state == "open", *plainness


def _merge_entry(finding: Finding, folder: Path, known: list[Finding], into: Corpus) -> Merged:
    """`known` holds the stored entries that have its signature, and is kept up to date."""
    existing = same_entry(finding, known)
    if not existing:
        existing, is_new = into.add_files(finding, _contents(folder))
        known.append(existing)
        if is_new:
            return Merged(existing, folder, None)
    path = into.folder(existing) / CASE
    if EVIDENCE.index(finding.evidence) < EVIDENCE.index(existing.evidence):
        # Its twin's pointer is into another corpus. The groups of the two are joined afterwards.
        place = {key: getattr(existing, key) for key in entry_format.PLACE}
        into.rewrite(examined := replace(succeeding(finding, existing), **place), reproducer_in(folder))
        known[:] = [examined if entry is existing else entry for entry in known]
        existing = examined
    changes, conflicts = verdicts.join(entry_format.fields(path), entry_format.fields(folder / CASE))
    if changes:
        into.amend(path, changes)
        known[:] = [entry_format.read(path) if entry is existing else entry for entry in known]
    return Merged(finding, folder, existing, tuple(changes), tuple(conflicts))


def _merge_entries(
    sources: Sequence[Corpus], into: Corpus, damaged: Callable[[UsageError], None], add_only: bool
) -> Iterator[tuple[Corpus, Merged]]:
    known = defaultdict[Signature, list[Finding]](list)
    for entry in into.entries(damaged):
        known[entry.identity.signature].append(entry)
    frozen = {signature: list(entries) for signature, entries in known.items()} if add_only else {}
    offered = [(entry, source) for source in sources for entry in source.entries(damaged)]
    for finding, source in sorted(offered, key=lambda offer: _precedence(offer[0])):
        signature, folder = finding.identity.signature, source.folder(finding)
        if existing := same_entry(finding, frozen.get(signature, ())):
            yield source, Merged(finding, folder, existing)
            continue
        try:
            yield source, _merge_entry(finding, folder, known[signature], into)
        except UsageError as error:
            damaged(error)


def _place_added(path: Path, stored_as: Mapping[str, str], into: Corpus) -> None:
    """A first entry has been compared only with the groups of its own corpus."""
    heading = entry_format.heading(path)
    group = stored_as.get(heading.group, heading.group)
    changes = {} if group == heading.group else {"group": group}
    if group in ("", heading.id) and heading.placed_by == BY_RUN:
        changes["placed_by"] = ""
    if changes:
        into.amend(path, changes)


def _place_duplicate(merged: Merged, stored_as: Mapping[str, str], into: Corpus) -> Merged:
    """The stored entry takes the fingerprints, the counted members and a user's later placing of its twin."""
    path = into.folder(merged.stored) / CASE
    ours, theirs = entry_format.heading(path), merged.finding
    documents = entry_format.fields(path), entry_format.fields(merged.source / CASE)
    changes, conflicts = verdicts.join_places(*documents, stored_as)
    if theirs.fingerprints - ours.fingerprints:
        changes["fingerprints"] = sorted(ours.fingerprints | theirs.fingerprints)
    if changes:
        into.amend(path, changes)
    changed = [*merged.changed, *changes]
    had = {member.id for member in ours.counted}
    if counted := [member for member in theirs.counted if member.id not in had]:
        into.count(merged.stored, counted)
        changed.append("counted")
    return merged._replace(changed=tuple(changed), conflicts=(*merged.conflicts, *conflicts))


def _headings(corpus: Corpus) -> list[Heading]:
    """A damaged entry is reported where the entries are read in full."""
    return corpus.headings(lambda _: None)


def _regroup(
    into: Corpus, ties: list[Tie], origins: list[Origin], old: Collection[str], frozen: Collection[str]
) -> Iterator[Regrouped]:
    """Write which groups have become one, and the verdicts that their members inherit."""
    paths = {path.parent.name: path for path in into.files() if path.parent.name not in frozen}

    def write(pointers: Iterable[Pointer]) -> Iterator[Regrouped]:
        for pointer in (pointer for pointer in pointers if pointer.entry in paths):
            into.amend(paths[pointer.entry], {"group": pointer.group, "why": pointer.why})
            yield Regrouped(pointer.entry, pointer.group)

    yield from write(merge_groups.joins(_headings(into), ties, old))
    yield from write(merge_groups.kept_ids(grouped(_headings(into)), old))
    merged = grouped(_headings(into))
    group_of = by_member(merged)
    for name, verdict in merge_groups.inheritances(merged, origins):
        if name in paths and (changes := verdicts.inherited(entry_format.fields(paths[name]), verdict)):
            into.amend(paths[name], changes)
            yield Regrouped(name, group_of[name].id, tuple(changes))


def merge_corpora(
    sources: Sequence[Corpus], into: Corpus, damaged: Callable[[UsageError], None], add_only: bool = False
) -> Iterator[Merged | Regrouped]:
    """With `add_only`, the entries that `into` has at the start are left as they are."""
    before = _headings(into)
    frozen = {heading.id for heading in before} if add_only else set()
    offered = {source: _headings(source) for source in sources}
    entries = list(_merge_entries(sources, into, damaged, add_only))
    stored_as: dict[Corpus, dict[str, str]] = {source: {} for source in sources}
    for source, merged in entries:
        stored_as[source][merged.source.name] = merged.stored.id
    # An entry that one source adds may be the twin of another's, so these come first.
    for source, merged in entries:
        if not merged.existing:
            _place_added(into.folder(merged.stored) / CASE, stored_as[source], into)
    moved = set()
    for source, merged in entries:
        if merged.existing and merged.existing.id not in frozen:
            merged = _place_duplicate(merged, stored_as[source], into)
            if "group" in merged.changed:
                moved.add(merged.stored.id)
        yield merged

    unchanged = {heading.id: heading.id for heading in before}
    origins = [merge_groups.origin(group, unchanged) for group in grouped(before)]
    # Where a member has been moved by hand elsewhere, the others of its group are not left behind.
    ties = [Tie(origin.ids, merge_groups.SHARED_FINDING) for origin in origins if origin.ids & moved]
    for source, headings in offered.items():
        ties += merge_groups.ties_by_pointers(headings, stored_as[source])
        origins += [merge_groups.origin(group, stored_as[source]) for group in grouped(headings)]
    ties += merge_groups.ties_by_evidence(_headings(into), {merged.stored.id for _, merged in entries})
    yield from _regroup(into, ties, origins, set(by_pointers(before)), frozen)
