"""What each exemption has excused in a run."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fuzzops.core.target import Target
from fuzzops.engine.stats import Summary
from fuzzops.report.text import aligned

_OTHER = "other"
"""The form of what is left out by no exemption, such as a dtype that has no kernel."""
_MOST_LISTED = 3


class Excused(NamedTuple):
    form: str
    reason: str
    source: str | None
    cases: int


def of_target(summary: Summary, target: Target) -> list[Excused]:
    """The most used first. Exemptions of one form that have one reason are counted as one."""
    tally, sources = summary.tally, summary.scopes[target].sources
    left_out = Counter({reason: count for (where, reason), count in tally.reasons.items() if where == target})
    found = [
        Excused(
            form,
            reason,
            source or None,
            left_out.pop(reason, 0)
            if form in ("gap", "refusal")
            else tally.applied_exemptions[target, form, reason],
        )
        for (form, reason), source in sources.items()
    ]
    found += [Excused(_OTHER, reason, None, count) for reason, count in left_out.items()]
    return sorted(found, key=lambda excused: -excused.cases)


def lines(summary: Summary, verbose: bool) -> Iterator[str]:
    """A kernel's are among what `scopes` says of it."""
    for target in summary.versions:
        used = [excused for excused in of_target(summary, target) if excused.cases and excused.form != _OTHER]
        if not used or summary.scopes[target].is_kernel:
            continue
        totals = Counter[str]()
        for excused in used:
            totals[excused.form] += excused.cases
        yield f"Cases under an exemption on {target}: " + ", ".join(
            f"{form} {count:,}" for form, count in totals.most_common()
        )
        shown = used if verbose else used[:_MOST_LISTED]
        yield from aligned([(excused.form, f"{excused.reason} ({excused.cases:,})") for excused in shown])
        if len(used) > len(shown):
            yield f"  and {len(used) - len(shown):,} more, which --verbose and --json list"
