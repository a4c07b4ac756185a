"""What was read from a workload's files, and what became of its calls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from fuzzops.checks.verdict import DECIDED
from fuzzops.engine.events import CALL_STATUSES, Checked
from fuzzops.engine.stats import Summary
from fuzzops.report import text
from fuzzops.workloads.reading import Ban, Entry, Place, Skipped, Workload

_MOST_PLACES = 10
_SCALED, _WIDENED = " scaled down", "unsupported, {} in float32"


def _where(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line, "config": place.config}


def _described(entry: Entry) -> dict[str, Any]:
    fields = {"api": entry.api, "op": entry.plan.op, "call": str(entry.plan)}
    recorded = {"count": entry.times, "modules": entry.modules}
    return _where(entry.place) | fields | {"repeat": entry.repeat, "atol": entry.atol} | recorded


def heading(entry: Entry) -> str:
    """Its place and call, and for a recorded one the first module that made it."""
    others = f" and {len(entry.modules) - 1:,} more" if entry.modules[1:] else ""
    return f"{entry.place}  {entry.plan}" + (f"  in {entry.modules[0]}{others}" if entry.modules else "")


def _skipped(skip: Skipped) -> dict[str, Any]:
    return _where(skip.place) | {"reason": skip.reason, "malformed": skip.is_malformed}


def headline(workload: Workload) -> str:
    entries, skipped = workload.entries, workload.skipped
    calls = sum(not entry.place.part for entry in entries)
    line = f"Took {calls:,} of {text.counted(calls + len(skipped), 'call')}"
    places = [entry.place for entry in entries] + [skip.place for skip in skipped]
    if configs := {place for place in places if place.config is not None}:
        taken = configs.intersection(entry.place for entry in entries)
        line += f" ({len(taken):,} of {text.counted(len(configs), 'config')})"
    ops = text.counted(len({entry.plan.op for entry in entries}), "op")
    return f"{line} from {text.counted(workload.files, 'file')}, for {ops}."


def by_reason(title: str, pairs: Sequence[tuple[str, Place]], in_full: bool) -> Iterator[str]:
    found = defaultdict[str, dict[Place, None]](dict)
    for reason, place in pairs:
        found[reason][place] = None
    if found:
        yield f"{title}:"
    for reason, places in sorted(found.items(), key=lambda pair: -len(pair[1])):
        shown = list(places)[: None if in_full else _MOST_PLACES]
        yield f"  {reason} ({len(places):,})"
        yield from (f"    {place}" for place in shown)
        if len(places) > len(shown):
            yield f"    and {len(places) - len(shown):,} more, which -v lists"


def _disabled(workload: Workload, bans: Sequence[Ban]) -> list[tuple[str, Place]]:
    return [
        (f"{ban.reason} (on {', '.join(map(str, ban.targets))})" if ban.targets else ban.reason, entry.place)
        for ban in bans
        for entry in workload.entries
        if ban.names(entry)
    ]


def imported(workload: Workload, bans: Sequence[Ban], verbose: bool) -> Iterator[str]:
    yield from (f"{entry.place}  {entry.api} -> {entry.plan}" for entry in workload.entries if verbose)
    malformed = [(skip.reason, skip.place) for skip in workload.skipped if skip.is_malformed]
    unmapped = [(skip.reason, skip.place) for skip in workload.skipped if not skip.is_malformed]
    yield from by_reason("Not taken", unmapped, verbose)
    yield from by_reason("Malformed", malformed, True)
    yield from by_reason("Taken, but disabled", _disabled(workload, bans), verbose)
    yield headline(workload)


def import_fields(workload: Workload, bans: Sequence[Ban]) -> dict[str, Any]:
    return {
        "format": 1,
        "calls": list(map(_described, workload.entries)),
        "skipped": list(map(_skipped, workload.skipped)),
        "disabled": [_where(place) | {"reason": reason} for reason, place in _disabled(workload, bans)],
    }


def _label(checked: Checked) -> str:
    if checked.in_float32:
        return _WIDENED.format(checked.in_float32)
    return checked.status + _SCALED if checked.scaled and checked.status in DECIDED else checked.status


def _outcome(checked: Checked) -> str:
    words = [_label(checked), *filter(None, [checked.reason])]
    if checked.shapes:
        words.append(f"gives {' '.join(str(list(shape)) for shape in checked.shapes[:4])}")
    if checked.difference is not None:
        difference = f"largest difference {checked.difference:.3g}"
        words.append(f"{difference} with gradients" if checked.backward else difference)
    if checked.scaled:
        words.append(f"as {checked.scaled}")
    return ", ".join(words)


def calls(summary: Summary, verbose: bool) -> Iterator[str]:
    """Without `verbose`, only the first calls that have failed."""
    count = 0
    for entry, outcomes in summary.calls():
        if shown := [
            outcome for outcome in outcomes if verbose or "failed" in (outcome.status, outcome.in_float32)
        ]:
            if (count := count + 1) > _MOST_PLACES and not verbose:
                yield "More calls have failed, which -v and --json list."
                return
            yield heading(entry)
        for checked in shown:
            yield f"  {checked.target}: {_outcome(checked)}"
            yield from (f"  {line}" for line in text.aligned(checked.values))


def table(summary: Summary) -> tuple[list[str], list[list[str]]]:
    counts = Counter(
        (_label(outcome), outcome.target) for _, outcomes in summary.calls() for outcome in outcomes
    )
    labels = [label for status in CALL_STATUSES for label in (status, status + _SCALED)]
    labels[(place := labels.index("unsupported") + 1) : place] = map(_WIDENED.format, DECIDED)
    rows = [
        [label, *(f"{counts[label, target]:,}" for target in summary.versions)]
        for label in labels
        if label in DECIDED or any(counts[label, target] for target in summary.versions)
    ]
    return ["the workload's calls", *map(str, summary.versions)], rows


def notes(summary: Summary) -> Iterator[str]:
    outcomes = [checked for _, found in summary.calls() for checked in found]
    disabled = Counter(
        (outcome.target, outcome.reason) for outcome in outcomes if outcome.status == "disabled"
    )
    for (target, reason), count in disabled.items():
        yield f"Disabled on {target}: {text.counted(count, 'call')}: {reason}"
    if any(outcome.scaled for outcome in outcomes):
        yield "Calls were scaled down where the budget, the memory or the reference had no room for them."


def run_fields(summary: Summary) -> list[dict[str, Any]]:
    def fields(checked: Checked) -> dict[str, Any]:
        return {
            "status": checked.status,
            "reason": checked.reason or None,
            "scaled": checked.scaled or None,
            "in_float32": checked.in_float32 or None,
            "shapes": checked.shapes,
            # JSON has no infinity.
            "difference": checked.difference and min(checked.difference, 1e308),
            "backward": checked.backward,
        }

    return [
        _described(entry) | {"targets": {str(outcome.target): fields(outcome) for outcome in outcomes}}
        for entry, outcomes in summary.calls()
    ]
