"""The report as one page. It holds its data as JSON, and `page.js` puts text into the page only as text."""

import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops import __version__
from fuzzops.core.finding import UNBOUNDED, Finding
from fuzzops.corpus import shipped, store
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped
from fuzzops.report import text
from fuzzops.report.saved_runs import Column, SavedRun

_LONGEST_SCRIPT = 40_000


class Item(NamedTuple):
    finding: Finding
    folder: Path


def _joined(runs: Sequence[SavedRun]) -> list[Column]:
    """The shards of a run, as one."""
    found: dict[str, Column] = {}
    for column in (column for run in runs for column in run.columns):
        whole = found.setdefault(column.name, column._replace(counts={}, dtypes={}, features={}))
        for op, counts in column.counts.items():
            whole.counts[op] = list(
                map(sum, zip(counts, whole.counts.get(op, [0] * len(counts)), strict=True))
            )
        for op, (judged, refused) in column.dtypes.items():
            before, others = whole.dtypes.get(op, ([], []))
            judged = list(dict.fromkeys(before + judged))
            whole.dtypes[op] = [
                judged,
                [name for name in dict.fromkeys(others + refused) if name not in judged],
            ]
        for op, names in column.features.items():
            whole.features[op] = sorted({*names, *whole.features.get(op, ())})
    return list(found.values())


def _finding(
    item: Item, status: tuple[str, float] | None, corpus: Path, flags: Sequence[str]
) -> dict[str, Any]:
    finding, script = item.finding, store.reproducer_in(item.folder)
    shipped_entry = shipped.same_bug(Heading.of(finding))
    where = text.corpus_flag(corpus)
    return {
        **{
            key: getattr(finding, key)
            for key in ("id", "op", "check", "severity", "title", "version", "found")
        },
        "target": str(finding.target),
        "status": status[0] if status and finding.state != "accepted" else finding.state,
        "seconds": status and status[1],
        "shipped": bool(shipped_entry),
        "issue": finding.issue if re.match(r"https?://", finding.issue) else "",
        "facts": text.facts(finding),
        "why": text.why_not_rounding(finding),
        "picture": finding.picture and finding.picture._asdict(),
        "script": script if len(script) <= _LONGEST_SCRIPT else "# It is too long to be shown here.",
        "path": str(item.folder / store.REPRODUCER),
        "commands": [
            text.replay_command(finding, corpus, flags),
            f"fuzzops show {finding.id} --as markdown{where}",
            f'fuzzops accept {finding.id} --reason "why it is by design"{where}',
        ],
    }


def _data(
    items: Sequence[Item], runs: Sequence[SavedRun], corpus: Path, flags: Sequence[str]
) -> dict[str, Any]:
    statuses = {name: status for run in runs for name, status in run.statuses.items()}
    by_id = {item.finding.id: item for item in items}
    groups = grouped(Heading.of(item.finding) for item in items)
    columns = _joined(runs)
    return {
        "version": __version__,
        "corpus": str(corpus),
        "unbounded": UNBOUNDED,
        "run": runs
        and {"seconds": max(run.seconds for run in runs), "seeds": sorted({r.seed for r in runs})},
        "passing": dict(Counter(kind for run in runs for kind in run.passing.values())),
        "targets": [column._asdict() for column in columns],
        "groups": [
            {
                "why": group.why,
                "findings": [_finding(by_id[e.id], statuses.get(e.id), corpus, flags) for e in group.members],
            }
            for group in groups
        ],
    }


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def page(
    items: Sequence[Item],
    runs: Sequence[SavedRun],
    corpus: Path,
    flags: Sequence[str] = (),
    problem: str = "",
) -> str:
    html, style, script = (
        (files(__package__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    data = _data(items, runs, corpus, flags) | {"problem": problem}
    parts = {
        "policy": f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        "style": style,
        "script": script,
        # Nothing in it can then end its element.
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], html)
