"""The findings of a run in their groups, with what is new ahead of what is known."""

from collections import Counter
from collections.abc import Sequence

from fuzzops.corpus import shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped
from fuzzops.engine.events import Reported
from fuzzops.engine.stats import Summary
from fuzzops.report import text

HEADER = ("status", "severity", "id", "findings", "ops", "target", "title")
_URGENCY = ("regressed", "new", "known")


def of_run(summary: Summary) -> list[list[Reported]]:
    found = summary.findings
    groups = grouped(Heading.of(reported.finding) for reported in found.values())

    def urgency(reported: Reported) -> int:
        return _URGENCY.index(reported.status)

    members = [sorted((found[member.id] for member in group.members), key=urgency) for group in groups]
    return sorted(members, key=lambda group: urgency(group[0]))


def counted_findings(summary: Summary) -> str:
    counts = Counter(reported.status for reported in summary.findings.values())
    parts = [f"{counts[status]:,} {status}" for status in ("new", "regressed", "known") if counts[status]]
    return text.counted(len(summary.findings), "finding") + (f" ({', '.join(parts)})" if parts else "")


def cells(group: Sequence[Reported], widest: int) -> tuple[str, ...]:
    """A star marks one that is new to the corpus, but that fuzzops ships."""
    lead, finding = group[0], group[0].finding
    star = "*" if lead.status == "new" and shipped.same_bug(Heading.of(finding)) else ""
    title = finding.title if len(finding.title) <= widest else f"{finding.title[: widest - 3]}..."
    counts = f"{len(group):,}", f"{len({reported.finding.op for reported in group}):,}"
    return lead.status + star, finding.severity, finding.id, *counts, str(lead.target), title
