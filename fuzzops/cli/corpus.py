"""`fuzzops replay`, `list`, `show` and `corpus merge`."""

import json
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fuzzops import catalogue
from fuzzops.cli.flags import CorpusOption, ImportOption, OpOption, PassOption, SanitizeOption
from fuzzops.config import options, runner
from fuzzops.corpus import entry_format
from fuzzops.corpus.store import CASE, REPRODUCER, Corpus
from fuzzops.engine import merging
from fuzzops.engine.replay import Replayer, places
from fuzzops.errors import FuzzopsError, UsageError
from fuzzops.finding import SEVERITIES
from fuzzops.report.console import Screen
from fuzzops.report.text import DEFAULT_CORPUS
from fuzzops.workers.devices import Absent


def _opened(given: Path | None) -> Corpus:
    root = options.corpus_path(given)
    if not root.is_dir() and (given or root != DEFAULT_CORPUS):
        raise UsageError(f"there is no corpus at {root}: it is not a folder.")
    return Corpus(root)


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
) -> None:
    """Run stored findings again."""
    screen, store, targets = Screen(), _opened(corpus), options.targets(target or ())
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
        # A file of kernels may bring ops, without which its entries cannot be checked as they are read.
        replayer.launch([*targets, *named])
        stations = [station for each in targets for station in replayer.stations(each)]
        for each in named:
            with suppress(Absent):
                replayer.stations(each)
        chosen = catalogue.select(asked["op"]) if op else None
        findings = [
            each
            for each in store.entries(damaged, ids or ())
            if chosen is None or any(call.op in chosen for call in each.case.calls)
        ]
        replayer.launch({each.target for each in findings if not (targets or each.target.file)})
        for finding in findings:
            for station in places(finding, stations) if targets else (None,):
                replayed = replayer.replay(finding, station)
                counts[replayed.status] += 1
                detail = replayed.detail or finding.title
                screen.line(f"{replayed.status:<10}  {finding.id}  {replayed.target}: {detail}")
                if replayed.sanitizer:
                    screen.line(f"  sanitizer  {replayed.sanitizer}")
    if findings and not counts:
        raise FuzzopsError(f"nothing was checked: no entry is for an op of {', '.join(map(str, targets))}.")
    screen.line(
        ", ".join(f"{count} {status}" for status, count in counts.items()) or f"No findings in {store.root}."
    )
    failing = ("regressed", "new", *(("gone", "skipped") if strict else ()))
    raise typer.Exit(1 if any(counts[status] for status in failing) else 2 if counts["damaged"] else 0)


def list_(
    corpus: CorpusOption = None, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False
) -> None:
    """List the stored findings, the most severe first."""
    screen, store = Screen(), _opened(corpus)
    header, rows = entry_format.Heading._fields, []
    for path in store.files():
        try:
            rows.append(entry_format.heading(path))
        except UsageError as error:
            screen.problem("warning", str(error))
    rows.sort(key=lambda row: SEVERITIES.index(row.severity))
    if as_json:
        print(json.dumps([dict(zip(header, row, strict=True)) for row in rows], indent=2))
    elif rows:
        screen.table(header, rows)
    else:
        screen.line(f"No findings in {store.root}.")


def show(id: Annotated[str, Argument(metavar="ID")], corpus: CorpusOption = None) -> None:
    """Show one finding and its reproducer."""
    screen, store = Screen(), _opened(corpus)
    (path,) = store.files([id])
    finding = entry_format.read(path)
    screen.finding(finding, finding.state, f"{finding.target} {finding.version}", store.root)
    script = path.with_name(REPRODUCER)
    if script.is_file():
        screen.line(f"\n{script}", "bold")
        screen.line(script.read_text("utf-8-sig", errors="replace").rstrip())


group = typer.Typer(help="Work on whole corpora.", no_args_is_help=True, rich_markup_mode=None)


@group.command()
def merge(
    sources: Annotated[list[Path], Argument(metavar="DIR...", help="The corpora to take entries from.")],
    corpus: CorpusOption = None,
) -> None:
    """Copy the entries of other corpora into this one, without duplicates."""
    screen, offered, into = Screen(), list(map(_opened, sources)), Corpus(options.corpus_path(corpus))
    counts = Counter({"added": 0, "duplicate": 0})

    def damaged(error: UsageError) -> None:
        screen.problem("error", str(error))
        counts["damaged"] += 1

    into.check_writable()
    for each in (each for each in offered if not each.files() and any(each.root.glob(f"*/*/*/{CASE}"))):
        raise UsageError(f"{each.root} is no corpus, but a folder of them. Name each, as in {each.root}/*.")
    for finding, folder, twin in merging.merge(offered, into, damaged):
        counts["duplicate" if twin else "added"] += 1
        if not twin:
            screen.line(f"added  {finding.id}  {finding.target}: {finding.title}")
        elif finding.state not in ("open", twin.state):
            screen.problem("warning", f"{folder} is {finding.state}, but {twin.id} here stays {twin.state}.")
    screen.line(", ".join(f"{count} {status}" for status, count in counts.items()))
    raise typer.Exit(2 if counts["damaged"] else 0)
