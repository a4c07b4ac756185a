"""Markdown: a bug report for a framework's tracker, and the summary of a CI job."""

import re
from collections.abc import Iterator, Sequence

from fuzzops import __version__
from fuzzops.checks.verdict import STATUSES
from fuzzops.core.finding import CONFIRMED, Finding
from fuzzops.core.stack import Stack
from fuzzops.corpus.groups import Group
from fuzzops.engine.stats import Summary
from fuzzops.report import groups, text
from fuzzops.worker.hardware import vector_width

_MOST_ROWS, _WIDEST_TITLE = 50, 200


def _ticks(content: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`+", content)), 0)


def code(content: str) -> str:
    """Text from anywhere. Escaping is not enough, since a tracker makes links of addresses and of @names."""
    line = " ".join(text.printable(content).split())
    ticks, pad = _ticks(line, 1), " " if "`" in line else ""
    return f"{ticks}{pad}{line}{pad}{ticks}" if line else ""


def _prose(content: str) -> str:
    return content if re.fullmatch(r"[\w .,:+-]*", content) else code(content)


def _block(content: str, language: str) -> str:
    ticks = _ticks(content, 3)
    return f"{ticks}{language}\n{text.printable(content).rstrip()}\n{ticks}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _title(finding: Finding) -> str:
    title = f"{finding.target}: {finding.title}"
    return title if re.fullmatch(r"([A-Za-z0-9 ,=+/()^-]|(?<=\w)_(?=\w)|: )*", title) else code(title)


def _group(group: Group) -> Iterator[str]:
    yield "## Where else it shows"
    yield f"fuzzops takes {group.size:,} findings for this one bug. {_prose(group.why)}"
    lists = {"Ops": group.ops, "Dtypes": group.dtypes, "Targets": group.targets}
    yield "\n".join(f"- {label}: {', '.join(map(code, names))}" for label, names in lists.items() if names)


def _stack(stack: Stack) -> Iterator[str]:
    yield "## Stack"
    if stack.frame:
        yield f"It fails in {code(stack.frame)}."
    for language, lines in (("Native", stack.native), ("Python", stack.python)):
        if lines:
            yield f"{language}, innermost first:"
            yield _block("\n".join(lines), "text")


def _sections(finding: Finding, reproducer: str, group: Group | None) -> Iterator[str]:
    yield f"# {_title(finding)}"
    if finding.cause:
        yield code(finding.cause)
    yield "## To reproduce"
    if reproducer:
        yield _block(reproducer, "python")
        is_confirmed = finding.evidence == CONFIRMED
        yield "It exits with 0 once the bug is gone." if is_confirmed else "It has not been seen to fail."
        if finding.rate:
            yield f"The call {text.how_often(finding.rate)}."
    else:
        yield _block(text.call(finding), "python")
    yield "## Expected and actual"
    yield f"- Expected: {code(finding.expected)}\n- Actual: {code(finding.actual)}"
    if finding.sanitizer:
        yield f"compute-sanitizer says {code(finding.sanitizer)}."
    if finding.stack:
        yield from _stack(finding.stack)
    yield "## Why this is not rounding"
    yield _prose(text.why_not_rounding(finding))
    if group and group.size > 1:
        yield from _group(group)
    yield "## What other frameworks return"
    others = "\n".join(f"- {code(name)}: {code(answer)}" for name, answer in finding.others.items())
    yield others or "No other was run on this case."
    yield "## Versions and hardware"
    facts = {
        "Framework": f"{finding.target} {finding.version}",
        "Hardware": finding.hardware or "not recorded",
        "Vector width": vector_width(finding.hardware),
        "Fixed in": finding.fixed_in,
        "Broken again in": finding.broken_in,
        "Found by": f"fuzzops {__version__}, as {finding.id}",
    }
    yield "\n".join(f"- {label}: {code(value)}" for label, value in facts.items() if value)


def bug_report(finding: Finding, reproducer: str, group: Group | None = None) -> str:
    return "\n\n".join(_sections(finding, reproducer, group))


def job_summary(summary: Summary) -> str:
    tally, found = summary.tally, groups.of_run(summary)
    parts = [f"## fuzzops: {groups.counted(group.status for group in found)}"]
    if summary.problem:
        parts.append(f"**The run could not do its job:** {code(summary.problem)}")
    parts.append(
        f"{text.counted(tally.count(), 'case')} in {text.duration(summary.seconds)}, seed {summary.seed}."
    )
    if summary.tally.count(None, "failed"):
        parts.append(text.ledger(summary.ledger))
    for heading, news in groups.news(found).items():
        cells = (groups.cells(group, _WIDEST_TITLE) for group in news[:_MOST_ROWS])
        parts += [f"### {heading}", table(groups.HEADER, [[code(cell) for cell in row] for row in cells])]
        if len(news) > _MOST_ROWS:
            parts.append(f"These are the first {_MOST_ROWS} of {len(news):,} groups.")
    if known := groups.known(found):
        parts.append(known)
    for label, state in (("Fixed", "open"), ("Accepted, but no longer failing", "accepted")):
        if passing := summary.passing(state):
            parts.append(
                f"{label}: {', '.join(code(reported.finding.id) for reported in passing[:_MOST_ROWS])}"
            )
    rows = [
        [code(str(target)), code(version), *(f"{tally.count(target, status):,}" for status in STATUSES)]
        for target, version in summary.versions.items()
    ]
    return "\n\n".join([*parts, table(("target", "version", *STATUSES), rows)]) + "\n\n"
