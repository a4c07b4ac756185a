"""`fuzzops list`, `show` and `report`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fuzzops.checks.registry import CHECKS
from fuzzops.cli.flags import CorpusOption, Names, ShippedOption
from fuzzops.config import names, options, runner
from fuzzops.config.names import among, one_of
from fuzzops.core import catalogue
from fuzzops.core.documents import Damaged
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import SEVERITIES, STATES, Counted, evidence_in
from fuzzops.core.target import target_of
from fuzzops.corpus import entry_format, store
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, grouped
from fuzzops.corpus.harm import harm
from fuzzops.corpus.lookup import Lookup
from fuzzops.report import exports, files, markdown, page, saved_runs
from fuzzops.report.console import Screen
from fuzzops.report.groups import facts as group_facts
from fuzzops.report.page_data import Item
from fuzzops.report.text import counted

_COLUMNS = ("id", "state", "severity", "op", "target", "check", "title")
_GROUP_COLUMNS = ("group", "state", "severity", "harm", "findings", "ops", "target", "title")
_MOST_OPS = 2
"""That are named in a column. The title names one in any case."""
_FORMS = ("markdown", *exports.FORMATS)
_IN_A_RUN = ("new", "regressed", "known")


def _run_in(path: Path) -> saved_runs.SavedRun:
    try:
        return saved_runs.parsed_run(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except Damaged as error:
        raise UsageError(f"{path} is not what `fuzzops run --json` writes: {error}.") from None


def _last_run(corpus: Path, screen: Screen) -> list[saved_runs.SavedRun]:
    try:
        return [_run_in(path)] if (path := runner.last_run(corpus)).exists() else []
    except UsageError as error:
        screen.problem("warning", str(error))
        return []


def _fields(heading: Heading, group: Group, is_for_its_group: bool) -> dict[str, object]:
    fields = {key: getattr(heading, key) for key in (*_COLUMNS, "issue", "cause")}
    fields |= {"evidence": evidence_in(heading.trigger), "harm": harm(heading).label}
    fields |= {"group": group.id, "why": group.why}
    if is_for_its_group:
        fields |= {"group_state": group.state, "size": group.size, "ops": group.ops}
    return fields


def _cells(heading: Heading, group: Group) -> tuple[str, ...]:
    membership = f"{group.id[:6]} of {group.size:,}" if group.size > 1 else ""
    return *(getattr(heading, key) for key in _COLUMNS[:6]), membership, harm(heading).label, heading.title


def _group_cells(group: Group) -> tuple[str, ...]:
    ops = ", ".join(group.ops) if len(group.ops) <= _MOST_OPS else f"{len(group.ops):,} ops"
    size = f"{group.size:,}"
    return group.id, group.state, group.severity, group.harm.label, size, ops, group.lead.target, group.title


def list_(
    corpus: CorpusOption = None,
    op: Annotated[
        Names, Option(metavar="GLOB", help="Only these ops. Repeatable, as are the others.")
    ] = None,
    target: Annotated[Names, Option(metavar="T", help="torch stands for all its devices and modes.")] = None,
    check: Annotated[Names, Option(metavar="C", help=f"{', '.join(CHECKS)}.")] = None,
    severity: Annotated[Names, Option("--severity", metavar="S", help=f"{', '.join(SEVERITIES)}.")] = None,
    status: Annotated[
        Names,
        Option(
            "--status", metavar="S", help=f"{', '.join(STATES)}; or in the last run {', '.join(_IN_A_RUN)}."
        ),
    ] = None,
    groups: Annotated[bool, Option("--groups", help="One line for each group.")] = False,
    shipped: ShippedOption = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the stored findings in their groups, the most harmful first."""
    screen, stored = Screen(), options.opened_corpus(corpus, shipped)
    checks, severities = among("check", check or (), CHECKS), among("severity", severity or (), SEVERITIES)
    statuses, targets = among("status", status or (), (*STATES, *_IN_A_RUN)), names.targets(target or ())
    # An entry may be of a graph, or of an op that is not loaded.
    globs = [glob.lower() for glob in names.op_globs(op or ())]
    runs = _last_run(stored.root, screen) if set(statuses) & set(_IN_A_RUN) else []
    latest = {name: word for run in runs for name, (word, _) in run.statuses.items()}

    def is_chosen(heading: Heading, group: Group) -> bool:
        findings: list[Heading | Counted] = [heading, *heading.counted]
        ops = {name for finding in findings for name in (finding.op, *finding.op.split("+"))}
        said = {group.state if groups else heading.state, *(latest.get(finding.id) for finding in findings)}
        return (
            any(catalogue.matches(name.lower(), globs) for name in ops)
            and (not targets or any(wanted.includes(target_of(heading.target)) for wanted in targets))
            and heading.check in (checks or CHECKS)
            and heading.severity in (severities or SEVERITIES)
            and (not statuses or not said.isdisjoint(statuses))
        )

    headings = stored.headings(lambda error: screen.problem("warning", str(error)))
    chosen = [
        (group, members)
        for group in grouped(headings)
        if (members := [member for member in group.members if is_chosen(member, group)])
    ]
    chosen.sort(key=lambda pair: harm(pair[1][0]).tier)
    rows = [(heading, group) for group, members in chosen for heading in members[: 1 if groups else None]]
    if as_json:
        print(json.dumps([_fields(heading, group, groups) for heading, group in rows], indent=2))
    elif not rows:
        screen.line(f"No finding in {stored.root} matches." if headings else f"No findings in {stored.root}.")
    elif groups:
        screen.table(_GROUP_COLUMNS, [_group_cells(group) for _, group in rows], range(4, 5))
    else:
        screen.table((*_COLUMNS[:6], "group", "harm", "title"), [_cells(*row) for row in rows])


def show(
    id: Annotated[str, Argument(metavar="ID")],
    corpus: CorpusOption = None,
    form: Annotated[str | None, Option("--as", metavar="FORMAT", help=f"{', '.join(_FORMS)}.")] = None,
    shipped: ShippedOption = False,
) -> None:
    """Show one finding with its group and its reproducer, or write it as a bug report."""
    screen, stored = Screen(), options.opened_corpus(corpus, shipped)
    (named,) = (lookup := Lookup(stored)).named([id])
    path = lookup.paths[named.entry.id]
    finding, script = entry_format.read(path), store.reproducer_in(path.parent)
    if named.stand_in:
        screen.problem("note", named.stand_in)
    if form is None:
        target, facts = f"{finding.target} {finding.version}", group_facts(named.group, in_full=True)
        screen.finding(finding, finding.state, target, stored.root, more=facts)
        if script:
            screen.line(f"\n{path.with_name(store.REPRODUCER)}", "bold")
            screen.line(script.rstrip())
    elif (form := one_of("format", form, _FORMS)) == "markdown":
        screen.lines([markdown.bug_report(finding, script, named.group)])
    else:
        written, warnings = exports.written(finding, form, path.parent)
        screen.lines([written])
        for warning in warnings:
            screen.problem("warning", warning)


def report(
    corpus: CorpusOption = None,
    html: Annotated[Path, Option(metavar="FILE", help="Where to write the page.")] = Path(
        "fuzzops-report.html"
    ),
    run: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="What run --json wrote. Repeatable, for shards. Default: the last run."),
    ] = None,
    shipped: ShippedOption = False,
) -> None:
    """Write the corpus and the last run as one page."""
    screen, stored = Screen(), options.opened_corpus(corpus, shipped)
    runs = list(map(_run_in, run)) if run else _last_run(stored.root, screen)
    files.check_writable(html)
    findings = stored.entries(lambda error: screen.problem("warning", str(error)))
    files.write(
        html,
        page.page([Item(finding, stored.folder(finding)) for finding in findings], runs, stored.root),
    )
    screen.line(f"Wrote {counted(len(findings), 'finding')} to {html.absolute().as_uri()}")
