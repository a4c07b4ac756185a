"""`fuzzops accept`, `link`, `mark-fixed`, `reopen`, `split`, `join` and `shrink`."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

from packaging.version import InvalidVersion, Version
from typer import Argument, Option

from fuzzops.cli.flags import CorpusOption, ImportOption, Names, OpOption, PassOption
from fuzzops.config import options
from fuzzops.core.errors import UsageError
from fuzzops.corpus import regrouping
from fuzzops.corpus.lookup import Lookup, Named, groups_of
from fuzzops.corpus.store import Corpus
from fuzzops.replay import update
from fuzzops.replay.replay import Replayer
from fuzzops.report.console import Screen
from fuzzops.report.text import corpus_flag, counted

Ids = Annotated[list[str], Argument(metavar="ID...", help="The beginning of an id is enough.")]
GroupOption = Annotated[bool, Option("--group", help="Do so for the whole group of each.")]
_UNSETTLED = {"state": "open", "reason": "", "fixed_in": ""}


def _demand_stored(named: Sequence[Named], remedy: str) -> None:
    for found in named:
        if found.stand_in:
            raise UsageError(f"{found.stand_in} {remedy}")


def _amend(
    ids: Sequence[str],
    corpus: Path | None,
    whole_groups: bool,
    done: str,
    changes: Mapping[str, str],
    command: Sequence[str],
) -> None:
    """Nothing is changed unless every entry can be read. `command` is as given, but for its ids."""
    screen, stored = Screen(), options.opened_corpus(corpus)
    lookup = Lookup(stored)
    groups = groups_of(named := lookup.named(ids))
    if whole_groups:
        chosen = [member for group in groups for member in group.members]
    else:
        _demand_stored(named, "Give --group for the whole group.")
        chosen = [found.entry for found in named]
    for heading in chosen:
        stored.decide(lookup.paths[heading.id], changes)
        screen.lines([f"{done}  {heading.id}  {heading.target}: {heading.title}"])
    changed = {heading.id for heading in chosen}
    for group in groups:
        others = (member for member in group.members if member.id not in changed)
        if left := [other for other in others if any(getattr(other, key) != changes[key] for key in changes)]:
            whole = shlex.join(["fuzzops", command[0], group.id, *command[1:], "--group"])
            screen.line(
                f"{counted(len(left), 'other finding')} of group {group.id} stayed as before. "
                f"For the whole group: {whole}{corpus_flag(stored.root)}"
            )
    if url := changes.get("issue"):
        linked = [
            group for group in Lookup(stored).groups if any(member.issue == url for member in group.members)
        ]
        if len(linked) > 1:
            whole = shlex.join(["fuzzops", "join", *(group.id for group in linked)])
            screen.line(
                f"{len(linked)} groups have this link, but a split keeps them apart. "
                f"To make them one: {whole}{corpus_flag(stored.root)}"
            )


def accept(
    ids: Ids,
    reason: Annotated[str, Option(metavar="TEXT", help="Why it is by design.")],
    corpus: CorpusOption = None,
    group: GroupOption = False,
) -> None:
    """Accept findings as by design, so that they no longer fail a check."""
    if not reason.strip():
        raise UsageError("an acceptance needs a reason.")
    changes = _UNSETTLED | {"state": "accepted", "reason": reason.strip()}
    _amend(ids, corpus, group, "accepted", changes, ["accept", "--reason", reason.strip()])


def link(
    ids: Ids,
    url: Annotated[str, Argument(metavar="URL", help='Of the upstream issue. "" takes the link away.')],
    cause: Annotated[str | None, Option(metavar="TEXT", help="What is wrong, in a sentence.")] = None,
    corpus: CorpusOption = None,
    group: GroupOption = False,
) -> None:
    """Link findings to an upstream issue. Those with one link are one group."""
    if url and not (re.fullmatch(r"https?://\S+", url) and url.isprintable()):
        raise UsageError(f"{url!r} is not the address of an issue. It begins with https://, and comes last.")
    changes = {"issue": url} | ({} if cause is None else {"cause": cause.strip()})
    command = ["link", url, *(() if cause is None else ("--cause", cause))]
    _amend(ids, corpus, group, "linked" if url else "unlinked", changes, command)


def mark_fixed(
    ids: Ids,
    version: Annotated[
        str, Option("--in", metavar="VERSION", help="The framework's first version without it. Default: any.")
    ] = "",
    corpus: CorpusOption = None,
    group: GroupOption = False,
) -> None:
    """Mark findings as fixed, so that they count as regressed if they fail again."""
    try:
        Version(version or "0")
    except InvalidVersion:
        raise UsageError(f"{version!r} is not a version, such as 2.14.0.") from None
    command = ["mark-fixed", *(("--in", version) if version else ())]
    _amend(ids, corpus, group, "fixed", _UNSETTLED | {"state": "fixed", "fixed_in": version}, command)


def reopen(ids: Ids, corpus: CorpusOption = None, group: GroupOption = False) -> None:
    """Take back an acceptance, or the mark of being fixed."""
    _amend(ids, corpus, group, "open", _UNSETTLED, ["reopen"])


def _place(stored: Corpus, lookup: Lookup, places: regrouping.Places, done: str) -> None:
    """Make the changes, and show the groups that have come of them."""
    for name, place in places.items():
        stored.decide(lookup.paths[name], place)
    Screen().lines(
        f"{done}  group {group.id}  {group.state}, {counted(group.size, 'finding')}  "
        f"{group.lead.target}: {group.title}"
        for group in Lookup(stored).groups
        if any(member.id in places for member in group.members)
    )


def split(ids: Ids, corpus: CorpusOption = None) -> None:
    """Make findings a group of their own. No run, link or merge undoes it."""
    lookup = Lookup(stored := options.opened_corpus(corpus))
    _demand_stored(named := lookup.named(ids), "Only a stored finding can be split off.")
    groups = groups_of(named)
    if len(groups) == 1 and len(groups[0].members) == len(named):
        raise UsageError(f"group {groups[0].id} has no other stored finding, so there is nothing to split.")
    _place(stored, lookup, regrouping.split(groups, {found.id for found in named}), "split")


def join(ids: Ids, corpus: CorpusOption = None) -> None:
    """Make the groups of findings one. Each finding keeps its verdict."""
    lookup = Lookup(stored := options.opened_corpus(corpus))
    groups = groups_of(named := lookup.named(ids))
    if len(named) == 1:
        raise UsageError("name two findings or more, whose groups are to be one.")
    if len(groups) == 1:
        Screen().line(f"They are in group {groups[0].id} already.")
        return
    _place(stored, lookup, regrouping.join(groups), "joined")


def shrink(
    ids: Ids,
    budget: Annotated[str, Option(metavar="TIME", help="For each.")] = "5m",
    corpus: CorpusOption = None,
    target: Annotated[
        Names, Option(metavar="FILE", help="The file of kernels that they were found in.")
    ] = None,
    op: OpOption = None,
    imports: ImportOption = None,
    passes: PassOption = None,
) -> None:
    """Shrink findings further. Each keeps its id."""
    screen, stored, seconds = Screen(), options.opened_corpus(corpus), options.parse_budget(budget)
    asked = options.gathered({"target": target, "op": op, "import": imports, "pass": passes})

    def damaged(error: UsageError) -> None:
        raise error

    with closing(Replayer(options.backends_of(asked), options.kernel_files(asked))) as replayer:
        replayer.load_named()
        for finding in stored.entries(damaged, ids):
            small, reproducer = update.shrunk(finding, replayer, stored.root, seconds)
            stored.rewrite(small, reproducer)
            screen.finding(small, small.state, small.target, stored.root)
            screen.line(f"From {counted(finding.case.elements, 'element')} to {small.case.elements:,}.")
