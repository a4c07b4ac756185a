"""`fuzzops accept`, `link`, `mark-fixed`, `reopen` and `shrink`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

from packaging.version import InvalidVersion, Version
from typer import Argument, Option

from fuzzops.cli.flags import CorpusOption, ImportOption, Names, OpOption, PassOption
from fuzzops.config import options
from fuzzops.core.errors import UsageError
from fuzzops.corpus import entry_format
from fuzzops.corpus.groups import grouped
from fuzzops.replay import update
from fuzzops.replay.replay import Replayer
from fuzzops.report.console import Screen
from fuzzops.report.text import counted

Ids = Annotated[list[str], Argument(metavar="ID...", help="The beginning of an id is enough.")]
GroupOption = Annotated[bool, Option("--group", help="Do so for the whole group of each.")]
_UNSETTLED = {"state": "open", "reason": "", "fixed_in": ""}


def _amend(
    ids: Sequence[str], corpus: Path | None, group: bool, done: str, changes: Mapping[str, str]
) -> None:
    """Nothing is changed unless every entry can be read."""
    screen, stored = Screen(), options.opened_corpus(corpus)
    paths = stored.files(ids)
    if group:
        named = {path.parent.name for path in paths}
        groups = (
            {member.id for member in found.members} for found in grouped(stored.headings(lambda _: None))
        )
        wanted = named.union(*(members for members in groups if members & named))
        paths = [path for path in stored.files() if path.parent.name in wanted]
    for path, heading in [(path, entry_format.heading(path)) for path in paths]:
        stored.decide(path, changes)
        screen.lines([f"{done}  {heading.id}  {heading.target}: {heading.title}"])


def accept(
    ids: Ids,
    reason: Annotated[str, Option(metavar="TEXT", help="Why it is by design.")],
    corpus: CorpusOption = None,
    group: GroupOption = False,
) -> None:
    """Accept findings as by design, so that they no longer fail a check."""
    if not reason.strip():
        raise UsageError("an acceptance needs a reason.")
    _amend(ids, corpus, group, "accepted", _UNSETTLED | {"state": "accepted", "reason": reason.strip()})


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
    _amend(ids, corpus, group, "linked" if url else "unlinked", changes)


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
    _amend(ids, corpus, group, "fixed", _UNSETTLED | {"state": "fixed", "fixed_in": version})


def reopen(ids: Ids, corpus: CorpusOption = None, group: GroupOption = False) -> None:
    """Take back an acceptance, or the mark of being fixed."""
    _amend(ids, corpus, group, "open", _UNSETTLED)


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
