"""How much of a recorded model a run has judged, and which of its modules a finding concerns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fuzzops.checks.verdict import DECIDED
from fuzzops.core.target import Target
from fuzzops.engine.events import Reported
from fuzzops.engine.stats import Summary
from fuzzops.report import groups, workloads
from fuzzops.workloads.reading import Place

_MOST_MODULES = 4


class Share(NamedTuple):
    counts: dict[Place, int]
    """How often the model made each of its distinct calls."""
    unjudged: dict[Place, str]
    """With the reason. A call on lists is judged if each member is."""

    @property
    def judged(self) -> list[int]:
        return [count for place, count in self.counts.items() if place not in self.unjudged]


def _share(summary: Summary, target: Target) -> Share:
    share, chosen = Share({}, {}), {entry.place for entry in summary.workload}
    for skip in summary.read.skipped:
        if skip.times is not None:
            share.counts[skip.place], share.unjudged[skip.place] = skip.times, skip.reason
    for entry in summary.read.entries:
        if entry.times is None:
            continue
        share.counts[line := entry.place._replace(part=0)] = entry.times
        checked = summary.checked.get((entry.place, entry.api, target))
        if not checked:
            share.unjudged[line] = "not reached" if entry.place in chosen else "not chosen for this run"
        elif checked.status not in DECIDED:
            share.unjudged[line] = ": ".join(filter(None, (entry.api, checked.status, checked.reason)))
        elif "_backward" in entry.api and "_backward" not in entry.plan.op and not checked.backward:
            share.unjudged[line] = f"{entry.api}: the gradient of {entry.plan.op} was not checked"
    return share


def _shares(summary: Summary) -> dict[Target, Share]:
    return {target: share for target in summary.versions if (share := _share(summary, target)).counts}


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * part // max(whole, 1) / 10:g}%"


def lines(summary: Summary, verbose: bool) -> Iterator[str]:
    for target, share in _shares(summary).items():
        unjudged = [(reason, place) for place, reason in share.unjudged.items()]
        yield from workloads.by_reason(f"Not judged on {target}", unjudged, verbose)
        judged, distinct = share.judged, len(share.counts)
        yield (
            f"Judged on {target}: {len(judged):,} of the model's {distinct:,} distinct calls "
            f"({_percent(len(judged), distinct)}), which make "
            f"{_percent(sum(judged), sum(share.counts.values()))} of its calls."
        )


def fields(summary: Summary) -> list[dict[str, Any]]:
    return [
        {
            "target": str(target),
            "distinct": len(share.counts),
            "judged": len(share.judged),
            "calls": sum(share.counts.values()),
            "judged_calls": sum(share.judged),
            "not_judged": [
                {"file": place.file, "line": place.line, "reason": reason}
                for place, reason in share.unjudged.items()
            ],
        }
        for target, share in _shares(summary).items()
    ]


def _callers(summary: Summary, reported: Reported, must_fail: bool) -> list[str]:
    def has_failed(place: Place, api: str) -> bool:
        checked = summary.checked.get((place, api, reported.target))
        return bool(checked and "failed" in (checked.status, checked.in_float32))

    entries = (entry for entry in summary.workload if entry.plan.op == reported.finding.op)
    chosen = (entry for entry in entries if not must_fail or has_failed(entry.place, entry.api))
    return list(dict.fromkeys(module for entry in chosen for module in entry.modules))


def modules(summary: Summary, reported: Reported) -> dict[str, list[str]]:
    """Those whose own calls of the finding's op fail. If only mutants do, then those that call the op."""
    failing = _callers(summary, reported, True)
    return {"modules": failing, "near_modules": [] if failing else _callers(summary, reported, False)}


def facts(summary: Summary, reported: Reported, in_full: bool) -> list[tuple[str, str]]:
    """A row to go with those of the finding."""
    failing, near = modules(summary, reported).values()
    names = groups.some(failing or near, len(failing or near) if in_full else _MOST_MODULES)
    if failing:
        return [("module", names)]
    return [("module", f"none fails as recorded; these make calls like it: {names}")] if near else []
