"""A group in words, and the groups of a run with the news first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fuzzops.corpus import shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, by_id, grouped, order
from fuzzops.corpus.harm import Harm, harm, rank
from fuzzops.engine.events import Reported
from fuzzops.engine.stats import Summary
from fuzzops.report import text

HEADER = ("id", "severity", "harm", "findings", "ops", "target", "title")
NUMBERS = range(3, 5)
"""The columns of `HEADER` that hold numbers."""
STATUSES = ("regressed", "new", "known")
"""The most urgent first."""
REGRESSED = "Back after a fix"
UNSEEN = "New, and not in fuzzops' list of known bugs"
LISTED = "New to this corpus, but in fuzzops' list of known bugs"
_MOST_OPS = 12
"""That fit on a line."""


@dataclass(frozen=True)
class ReportedGroup:
    group: Group
    findings: list[Reported]
    """The members that the run has met: the most urgent first, and then the most harmful."""

    @property
    def lead(self) -> Reported:
        return self.findings[0]

    @property
    def status(self) -> str:
        return self.lead.status

    @property
    def harm(self) -> Harm:
        """Of what is news in it, if anything is."""
        return self.group.harm if self.status == "known" else harm(Heading.of(self.lead.finding))

    @cached_property
    def known_bug(self) -> Heading | None:
        return shipped.known_bug(self.group)


def _urgency(reported: Reported) -> tuple[object, ...]:
    return STATUSES.index(reported.status), rank(Heading.of(reported.finding))


def _place(found: ReportedGroup) -> tuple[object, ...]:
    is_listed = found.status == "new" and bool(found.known_bug)
    return STATUSES.index(found.status), is_listed, found.harm.tier, order(found.group)


def of_run(summary: Summary) -> list[ReportedGroup]:
    """What has regressed, then the unseen, what is in the list of known bugs, and what the corpus had."""
    groups = by_id(summary.groups)
    findings = [reported.finding for reported in summary.findings.values()]
    # A finding that could not be stored is in no group of the corpus.
    unstored = (finding for finding in findings if not (finding.id in groups or finding.group in groups))
    groups = by_id(grouped(map(Heading.of, unstored))) | groups
    members = defaultdict[str, list[Reported]](list)
    for reported in sorted(summary.findings.values(), key=_urgency):
        members[(groups.get(reported.finding.id) or groups[reported.finding.group]).id].append(reported)
    return sorted((ReportedGroup(groups[name], met) for name, met in members.items()), key=_place)


def news(groups: Iterable[ReportedGroup]) -> dict[str, list[ReportedGroup]]:
    """By the heading of their section. No section is empty."""
    sections = defaultdict[str, list[ReportedGroup]](list)
    for found in groups:
        if found.status == "regressed":
            sections[REGRESSED].append(found)
        elif found.status == "new":
            sections[LISTED if found.known_bug else UNSEEN].append(found)
    return sections


def statuses_so_far(summary: Summary) -> list[str]:
    """One for each group. While a run goes on, only the findings say which group they are in."""
    statuses = defaultdict[str, list[str]](list)
    for reported in summary.findings.values():
        statuses[reported.finding.group or reported.finding.id].append(reported.status)
    return [min(own, key=STATUSES.index) for own in statuses.values()]


def counted(statuses: Iterable[str]) -> str:
    counts = Counter(statuses)
    parts = [f"{counts[status]:,} {status}" for status in ("new", "regressed", "known") if counts[status]]
    return f"{text.counted(counts.total(), 'group')} ({', '.join(parts)})" if parts else "no findings"


def known(groups: Sequence[ReportedGroup]) -> str:
    """A sentence on those that the corpus had. Empty if there are none."""
    states = Counter(found.group.state for found in groups if found.status == "known")
    parts = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
    return f"Met again: {text.counted(states.total(), 'group')} of this corpus ({parts})." if states else ""


def cells(found: ReportedGroup, widest: int) -> tuple[str, ...]:
    group, finding = found.group, found.lead.finding
    title = finding.title if len(finding.title) <= widest else f"{finding.title[: widest - 3]}..."
    counts = f"{group.size:,}", f"{len(group.ops):,}"
    return finding.id, finding.severity, found.harm.label, *counts, str(found.lead.target), title


def some(names: Sequence[str], most: int) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def facts(group: Group, in_full: bool = False) -> list[tuple[str, str]]:
    """Rows to go with those of a member. There are none for a finding that stands alone."""
    if group.size == 1:
        return []
    most = group.size if in_full else _MOST_OPS
    stored = [member.id for member in group.members]
    rows = [
        ("group", f"{group.id}, {group.state}, {group.size:,} findings"),
        ("why", group.why),
        ("ops", some(group.ops, most)),
        ("dtypes", ", ".join(group.dtypes)),
        ("targets", some(group.targets, most)),
    ]
    if in_full:
        rows.append(("stored", ", ".join(stored)))
    return [row for row in rows if row[1]]
