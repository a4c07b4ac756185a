"""`fuzzops replay` and `corpus merge`."""

import json
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from fuzzops.cli.flags import CorpusOption, ImportOption, OpOption, PassOption, SanitizeOption, ShippedOption
from fuzzops.config import names, options, runner
from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.corpus import entry_format
from fuzzops.corpus.lookup import Lookup
from fuzzops.corpus.store import CASE, Corpus
from fuzzops.replay import bisection
from fuzzops.replay.bisection import Answer
from fuzzops.replay.replay import Replayer, places
from fuzzops.replay.update import updates
from fuzzops.report.console import Screen
from fuzzops.triage.merge import Regrouped, merge_corpora

_ANSWERS = {Answer.GONE: "gone", Answer.THERE: "there", Answer.UNKNOWN: "cannot tell"}


def _bisected(ids: list[str], store: Corpus, target: list[str], given: dict[str, Any]) -> int:
    screen, asked, targets = Screen(), options.gathered(given), names.targets(target)
    findings = []
    for asked_for in (lookup := Lookup(store)).named(ids):
        findings.append(entry_format.read(lookup.paths[asked_for.entry.id]))
        if asked_for.stand_in:
            screen.problem("note", asked_for.stand_in)
    named = [target for target in targets if target.file] if targets else options.kernel_files(asked)
    bisection.check(findings, targets, named)
    found = []
    with closing(Replayer(options.backends_of(asked), named)) as replayer:
        for finding in findings:
            for answer, place, detail in bisection.answers(finding, replayer, targets):
                screen.line(f"{_ANSWERS[answer]:<11}  {finding.id}  {place}: {detail}")
                found.append(answer)
    return int(bisection.overall(found))


def replay(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Default: every entry.")] = None,
    corpus: CorpusOption = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="T", help="Run here, and not where each entry was found. Repeatable."),
    ] = None,
    op: OpOption = None,
    imports: ImportOption = None,
    passes: PassOption = None,
    strict: Annotated[
        bool, Option("--strict", help="Also fail when an open entry passes or is skipped.")
    ] = False,
    sanitize: SanitizeOption = False,
    update: Annotated[
        bool, Option("--update", help="Mark what passes now as fixed, and open what is broken again.")
    ] = False,
    shipped: ShippedOption = False,
    bisect: Annotated[
        bool,
        Option(
            "--bisect",
            help="For git bisect run. Exit with 0: gone, 1: there, 125: cannot tell, 128: a wrong command.",
        ),
    ] = False,
) -> None:
    """Run stored findings again."""
    if bisect:
        if update or strict or sanitize:
            raise UsageError("--bisect takes none of --update, --strict and --sanitize.")
        if not ids:
            raise UsageError("--bisect needs the id of the finding to look for.")
        with bisection.without_old_bytecode():
            given = {"op": op, "import": imports, "pass": passes}
            raise typer.Exit(_bisected(ids, options.opened_corpus(corpus, shipped), target or [], given))
    if update and shipped:
        raise UsageError("the shipped corpus is not updated. Copy it with: fuzzops corpus merge --shipped")
    screen, store, targets = Screen(), options.opened_corpus(corpus, shipped), options.targets(target or ())
    asked = options.gathered({"op": op, "import": imports, "pass": passes})
    counts: Counter[str] = Counter()

    def damaged(error: UsageError) -> None:
        screen.problem("error", str(error))
        counts["damaged"] += 1

    named = [] if targets else options.kernel_files(asked)
    sanitizer = runner.sanitizer() if sanitize else ""
    if sanitize and not sanitizer:
        screen.problem("warning", runner.NO_SANITIZER)
    with closing(Replayer(options.backends_of(asked), named, sanitizer)) as replayer:
        replayer.launch([*targets, *named])
        live_targets = [live_target for target in targets for live_target in replayer.live_targets(target)]
        replayer.load_named()
        chosen = catalogue.select(asked["op"]) if op else None
        findings = [
            entry
            for entry in store.entries(damaged, ids or ())
            if chosen is None or any(call.op in chosen for call in entry.case.calls)
        ]
        replayer.launch({finding.target for finding in findings if not (targets or finding.target.file)})
        for finding in findings:
            for live_target in places(finding, live_targets) if targets else (None,):
                replayed = replayer.replay(finding, live_target)
                counts[replayed.status] += 1
                detail = replayed.detail or finding.title
                screen.line(f"{replayed.status:<10}  {finding.id}  {replayed.target}: {detail}")
                if replayed.sanitizer:
                    screen.line(f"  sanitizer  {replayed.sanitizer}")
                changes, said = updates(replayed) if update else ({}, "")
                if changes:
                    store.decide(store.folder(finding) / CASE, changes)
                if said:
                    screen.line(f"  {said}")
    if findings and not counts:
        raise FuzzopsError(f"nothing was checked: no entry is for an op of {', '.join(map(str, targets))}.")
    screen.line(
        ", ".join(f"{count} {status}" for status, count in counts.items()) or f"No findings in {store.root}."
    )
    failing = ("regressed", "new", *(("gone", "skipped") if strict else ()))
    raise typer.Exit(1 if any(counts[status] for status in failing) else 2 if counts["damaged"] else 0)


group = typer.Typer(help="Work on whole corpora.", no_args_is_help=True, rich_markup_mode=None)


@group.command()
def merge(
    sources: Annotated[
        list[Path] | None, Argument(metavar="DIR...", help="The corpora to take entries from.")
    ] = None,
    corpus: CorpusOption = None,
    shipped: Annotated[bool, Option("--shipped", help="Take those that are installed with fuzzops.")] = False,
    add_only: Annotated[
        bool, Option("--add-only", help="Leave the entries that are here as they are.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Exit with 1 if verdicts conflict.")] = False,
) -> None:
    """Copy the entries of other corpora into this one, without duplicates and with their verdicts."""
    offered = [options.opened_corpus(source) for source in sources or ()]
    if shipped:
        offered.append(options.opened_corpus(None, True))
    if not offered:
        raise UsageError("name a corpus to take entries from, or give --shipped.")
    screen, into = Screen(), Corpus(options.corpus_path(corpus))
    counts = Counter({"added": 0, "duplicate": 0})

    def damaged(error: UsageError) -> None:
        screen.problem("error", str(error))
        counts["damaged"] += 1

    into.check_writable()
    for empty in (
        corpus for corpus in offered if not corpus.files() and any(corpus.root.glob(f"*/*/*/{CASE}"))
    ):
        raise UsageError(f"{empty.root} is no corpus, but a folder of them. Name each, as in {empty.root}/*.")
    for merged in merge_corpora(offered, into, damaged, add_only):
        if isinstance(merged, Regrouped):
            if merged.inherited:
                screen.line(f"updated  {merged.id}  from group {merged.group}: {', '.join(merged.inherited)}")
            else:
                screen.line(f"joined  {merged.id}  to group {merged.group}")
            continue
        finding, folder, existing, changed, conflicts = merged
        counts["duplicate" if existing else "added"] += 1
        if not existing:
            screen.line(f"added  {finding.id}  {finding.target}: {finding.title}")
            continue
        if changed:
            screen.line(f"updated  {existing.id}  from {folder}: {', '.join(changed)}")
        for field, *values in conflicts:
            counts["in conflict"] += 1
            ours, theirs = (json.dumps(value, ensure_ascii=False) for value in values)
            screen.problem(
                "warning",
                f"conflict in {field}: {folder} has {theirs}, but {into.folder(existing)} keeps {ours}.",
            )
    screen.line(", ".join(f"{count} {status}" for status, count in counts.items()))
    raise typer.Exit(2 if counts["damaged"] else 1 if strict and counts["in conflict"] else 0)
