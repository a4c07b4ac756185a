"""What was read from a workload's files, and what became of its calls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from fuzzops.checks.verdict import DECIDED
from fuzzops.engine.events import CALL_STATUSES, Checked, Summary
from fuzzops.report import text
from fuzzops.workloads.reading import Ban, Entry, Place, Skipped, Workload

_MOST_PLACES = 10
_SCALED, _WIDENED = " scaled down", "unsupported, {} in float32"


def _where(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line, "config": place.config}


def _described(entry: Entry) -> dict[str, Any]:
    fields = {"api": entry.api, "op": entry.plan.op, "call": str(entry.plan)}
    return _where(entry.place) | fields | {"repeat": entry.repeat, "atol": entry.atol}


def _skipped(each: Skipped) -> dict[str, Any]:
    return _where(each.place) | {"reason": each.reason, "malformed": each.is_malformed}


def headline(workload: Workload) -> str:
    entries, skipped = workload.entries, workload.skipped
    line = f"Took {len(entries):,} of {text.counted(len(entries) + len(skipped), 'call')}"
    places = [each.place for each in entries] + [each.place for each in skipped]
    if configs := {each for each in places if each.config is not None}:
        taken = configs.intersection(each.place for each in entries)
        line += f" ({len(taken):,} of {text.counted(len(configs), 'config')})"
    ops = text.counted(len({each.plan.op for each in entries}), "op")
    return f"{line} from {text.counted(workload.files, 'file')}, for {ops}."


def _by_reason(title: str, pairs: Sequence[tuple[str, Place]], in_full: bool) -> Iterator[str]:
    found = defaultdict[str, dict[Place, None]](dict)
    for reason, place in pairs:
        found[reason][place] = None
    yield from [f"{title}:"] * bool(found)
    for reason, places in sorted(found.items(), key=lambda each: -len(each[1])):
        shown = list(places)[: None if in_full else _MOST_PLACES]
        yield f"  {reason} ({len(places):,})"
        yield from (f"    {place}" for place in shown)
        yield from [f"    and {len(places) - len(shown):,} more, which -v lists"] * (len(places) > len(shown))


def _disabled(workload: Workload, bans: Sequence[Ban]) -> list[tuple[str, Place]]:
    return [
        (ban.reason + f" (on {', '.join(map(str, ban.targets))})" * bool(ban.targets), entry.place)
        for ban in bans
        for entry in workload.entries
        if ban.names(entry)
    ]


def imported(workload: Workload, bans: Sequence[Ban], verbose: bool) -> Iterator[str]:
    yield from (f"{each.place}  {each.api} -> {each.plan}" for each in workload.entries if verbose)
    malformed = [(each.reason, each.place) for each in workload.skipped if each.is_malformed]
    unmapped = [(each.reason, each.place) for each in workload.skipped if not each.is_malformed]
    yield from _by_reason("Not taken", unmapped, verbose)
    yield from _by_reason("Malformed", malformed, True)
    yield from _by_reason("Taken, but disabled", _disabled(workload, bans), verbose)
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
    return checked.status + _SCALED * bool(checked.scaled and checked.status in DECIDED)


def _outcome(checked: Checked) -> str:
    words = [_label(checked), *filter(None, [checked.reason])]
    if checked.shapes:
        words.append(f"gives {' '.join(str(list(each)) for each in checked.shapes[:4])}")
    if checked.difference is not None:
        words.append(f"largest difference {checked.difference:.3g}" + " with gradients" * checked.backward)
    return ", ".join(words) + f", as {checked.scaled}" * bool(checked.scaled)


def calls(summary: Summary, verbose: bool) -> Iterator[str]:
    """Without `verbose`, only the first calls that have failed."""
    count = 0
    for entry, outcomes in summary.calls():
        if shown := [each for each in outcomes if verbose or "failed" in (each.status, each.in_float32)]:
            if (count := count + 1) > _MOST_PLACES and not verbose:
                yield "More calls have failed, which -v and --json list."
                return
            yield f"{entry.place}  {entry.plan}"
        for each in shown:
            yield f"  {each.target}: {_outcome(each)}"
            yield from (f"  {line}" for line in text.aligned(each.values))


def table(summary: Summary) -> tuple[list[str], list[list[str]]]:
    counts = Counter((_label(each), each.target) for _, outcomes in summary.calls() for each in outcomes)
    labels = [each for status in CALL_STATUSES for each in (status, status + _SCALED)]
    labels[(place := labels.index("unsupported") + 1) : place] = map(_WIDENED.format, DECIDED)
    rows = [
        [label, *(f"{counts[label, target]:,}" for target in summary.versions)]
        for label in labels
        if label in DECIDED or any(counts[label, target] for target in summary.versions)
    ]
    return ["the workload's calls", *map(str, summary.versions)], rows


def notes(summary: Summary) -> Iterator[str]:
    outcomes = [each for _, found in summary.calls() for each in found]
    disabled = Counter((each.target, each.reason) for each in outcomes if each.status == "disabled")
    for (target, reason), count in disabled.items():
        yield f"Disabled on {target}: {text.counted(count, 'call')}: {reason}"
    if any(each.scaled for each in outcomes):
        yield "Calls were scaled down where the budget, the memory or the reference had no room for them."


def run_fields(summary: Summary) -> list[dict[str, Any]]:
    def fields(each: Checked) -> dict[str, Any]:
        return {
            "status": each.status,
            "reason": each.reason or None,
            "scaled": each.scaled or None,
            "in_float32": each.in_float32 or None,
            "shapes": each.shapes,
            # JSON has no infinity.
            "difference": each.difference and min(each.difference, 1e308),
            "backward": each.backward,
        }

    return [
        _described(entry) | {"targets": {str(each.target): fields(each) for each in outcomes}}
        for entry, outcomes in summary.calls()
    ]
