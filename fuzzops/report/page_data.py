"""What the page shows, as the JSON that the scripts in `assets/` read."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops import __version__
from fuzzops.core import catalogue, dtypes
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import SEVERITIES, UNBOUNDED, Finding
from fuzzops.corpus import entry_format, shipped, store
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, grouped
from fuzzops.engine.stats import Summary
from fuzzops.report import markdown, saved_runs, text
from fuzzops.report.groups import STATUSES as RUN_STATUSES
from fuzzops.report.saved_runs import NEWS, Met, SavedRun

_LONGEST_SCRIPT = 40_000
"""In characters. Nobody reads a longer one in a browser, and GitHub takes 65,536 for a whole issue."""
_SETTLED = ("accepted", "fixed")
_STATUSES = (*RUN_STATUSES, "open", *_SETTLED)
"""The most urgent first. "open" is an open finding that the run has not met."""


class Item(NamedTuple):
    finding: Finding
    folder: Path


def items_of_run(summary: Summary) -> list[Item]:
    """The whole of each group that the run has met, as the corpus has it now."""
    wanted = {member.id for group in summary.groups for member in group.members}
    items = {}
    for path in store.Corpus(summary.corpus).files() if wanted else ():
        if path.parent.name in wanted:
            with suppress(UsageError):
                items[path.parent.name] = Item(entry_format.read(path), path.parent)
    counted = {member.id for item in items.values() for member in item.finding.counted}
    for name, reported in summary.findings.items():
        if name in items:
            # A kernel's file is named where it is now.
            items[name] = Item(replace(items[name].finding, target=reported.shown.target), items[name].folder)
        elif name not in counted:
            items[name] = Item(reported.shown, reported.folder)
    return list(items.values())


def _fields(record: object, *keys: str) -> dict[str, Any]:
    return {key: getattr(record, key) for key in keys}


def _status(state: str, met: Met | None) -> str:
    """What has been accepted since the run is no longer news."""
    return met.status if met and state != "accepted" else state


def _group_status(group: Group, met: Mapping[str, Met]) -> str:
    stored = (_status(member.state, met.get(member.id)) for member in group.members)
    counted = (_status(group.state, met.get(member.id)) for member in group.counted)
    return min([*stored, *counted], key=_STATUSES.index)


def _cut(report: str, texts: Mapping[str, str]) -> list[str | dict[str, str]]:
    """`report` in pieces, with `{"text": name}` wherever it has one of `texts`."""
    if not texts:
        return [report]
    name, *others = texts
    pieces: list[str | dict[str, str]] = []
    for part in report.split(texts[name]):
        pieces += [*_cut(part, {other: texts[other] for other in others}), {"text": name}]
    return pieces[:-1]


def _texts_and_report(item: Item, group: Group) -> dict[str, Any]:
    """The script and the stacks are long, so the page holds them once and puts them into the bug report."""
    script, stack = store.reproducer_in(item.folder).rstrip(), item.finding.stack
    texts = {"native": "\n".join(stack.native), "python": "\n".join(stack.python)} if stack else {}
    if len(script) > _LONGEST_SCRIPT:
        return {"texts": texts, "report": None}
    texts = {name: content for name, content in ({"script": script} | texts).items() if content}
    return {"texts": texts, "report": _cut(markdown.bug_report(item.finding, script, group), texts)}


def _commands(finding: Finding, corpus: Path, flags: Sequence[str]) -> dict[str, str]:
    name, where = shlex.quote(finding.id), text.corpus_flag(corpus)
    return {
        "replay": text.replay_command(finding, corpus, flags),
        "markdown": f"fuzzops show {name} --as markdown{where}",
        "pytest": f"fuzzops show {name} --as pytest{where}",
        "accept": f"fuzzops accept {name} --group{where}",
    }


def _finding(item: Item, group: Group, met: Met | None) -> dict[str, Any]:
    finding = item.finding
    frame_only = finding.stack and finding.stack._replace(native=(), python=())
    facts = text.facts(replace(finding, stack=frame_only), with_known_bug=False)
    of_group = {("reason", group.reason), ("cause", group.cause), ("issue", group.issue)}
    return {
        **_fields(finding, "id", "op", "check", "severity", "title", "version", "found", "why"),
        **_texts_and_report(item, group),
        "target": str(finding.target),
        "status": _status(finding.state, met),
        "seconds": met and met.seconds,
        "facts": [fact for fact in facts if fact not in of_group],
        "not_rounding": text.why_not_rounding(finding),
        "picture": finding.picture and finding.picture._asdict(),
        "path": str(item.folder / store.REPRODUCER),
    }


def _group(group: Group, met: Mapping[str, Met]) -> dict[str, Any]:
    listed = shipped.known_bug(group)
    return {
        **_fields(group, "id", "title", "severity", "ops", "size"),
        **_fields(group, "state", "reason", "fixed_in", "issue", "cause"),
        "why": group.why if group.size > 1 else "",
        "harm": group.harm.label,
        "status": _group_status(group, met),
        "listed": listed and _fields(listed, "id", "cause", "issue"),
        "counted": [
            _fields(member, "id", "op", "target", "check", "severity", "title", "dtype", "why")
            for member in group.counted
        ],
    }


def _run(runs: Sequence[SavedRun], groups: Sequence[Group], met: Mapping[str, Met]) -> dict[str, Any]:
    states = {member.id: group.state for group in groups for member in group.counted}
    states |= {member.id: member.state for group in groups for member in group.members}
    news = Counter(states.get(name) for name, finding in met.items() if finding.status in NEWS)
    return {
        "seconds": max(run.seconds for run in runs),
        "seeds": sorted({run.seed for run in runs}),
        "exit_status": max(run.exit_status for run in runs),
        "problems": list(dict.fromkeys(run.problem for run in runs if run.problem)),
        "interrupted": any(run.interrupted for run in runs),
        "passing": Counter({name: kind for run in runs for name, kind in run.passing.items()}.values()),
        # News that the list does not show as such.
        "absent": news[None],
        "accepted": news["accepted"],
    }


def page_data(
    items: Sequence[Item], runs: Sequence[SavedRun], corpus: Path, flags: Sequence[str] = ()
) -> dict[str, Any]:
    by_id = {item.finding.id: item for item in items}
    groups = grouped(Heading.of(item.finding) for item in items)
    met, columns = saved_runs.joined_findings(runs), saved_runs.joined_columns(runs)

    def findings(group: Group) -> list[dict[str, Any]]:
        shown = (
            _finding(item, group, met.get(item.finding.id))
            | {"commands": _commands(item.finding, corpus, flags)}
            for item in (by_id[member.id] for member in group.members)
        )
        # Where one member has made the group news, it is the one to look at.
        return sorted(shown, key=lambda finding: finding["status"] not in NEWS)

    def place(group: dict[str, Any]) -> tuple[bool, ...]:
        """Within each part, the order of harm stays."""
        return bool(group["listed"]), group["status"] not in NEWS, group["status"] in _SETTLED

    ops = sorted({op for column in columns for op in column.counts})
    return {
        "version": __version__,
        "corpus": str(corpus),
        "unbounded": UNBOUNDED,
        "severities": SEVERITIES,
        "statuses": _STATUSES,
        "dtypes": dtypes.STORED,
        "dtypes_by_op": {op: catalogue.ops()[op].dtypes for op in ops if op in catalogue.ops()},
        "run": _run(runs, groups, met) if runs else None,
        "targets": [column._asdict() for column in columns],
        "groups": sorted((_group(group, met) | {"findings": findings(group)} for group in groups), key=place),
    }
