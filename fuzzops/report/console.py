"""The console: live progress on a terminal, a plain line now and then in a log, and the summary."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from fuzzops.adapters.mode import pass_name
from fuzzops.checks.verdict import STATUSES
from fuzzops.core.finding import Finding
from fuzzops.core.probes import HUGE, LONG
from fuzzops.core.target import Target
from fuzzops.engine.events import Event, Notice, Reported, Started, Tick
from fuzzops.engine.stats import Summary
from fuzzops.generate.large import MILLIONS
from fuzzops.report import coverage, exemptions, groups, recorded, scopes, text, workloads
from fuzzops.workloads.reading import Workload

_COLOURS = {"crash": "bold red", "wrong": "red", "edge": "yellow", "inexact": "cyan"}
_FIRST_LOG_LINE, _LONGEST_SILENCE = 10.0, 60.0
_MOST_NAMED, _MOST_LISTED, _MOST_IN_FULL, _WIDEST_TITLE = 20, 5, 8, 60


class Screen:
    """Prints text as it is: never wrapped, and never read as markup."""

    def __init__(self) -> None:
        self.out = Console(soft_wrap=True, highlight=False)
        self._err = Console(soft_wrap=True, highlight=False, stderr=True)

    def line(self, content: str = "", style: str = "") -> None:
        self.out.print(Text(text.printable(content), style))

    def problem(self, label: str, message: str) -> None:
        self._err.print(Text.assemble((f"{label}: ", "bold red"), text.printable(message)))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]], numbers: range = range(0)) -> None:
        """Columns that line up, with those in `numbers` to the right. Each row stays one line, for grep."""
        lines = [header, *rows]
        widths = [max(len(line[column]) for line in lines) for column in range(len(header))]
        shown = [
            "  ".join(
                c.rjust(widths[i]) if i in numbers else c.ljust(widths[i]) for i, c in enumerate(line)
            ).rstrip()
            for line in lines
        ]
        self.line(shown[0], "bold")
        self.lines(shown[1:])

    def lines(self, lines: Iterable[str]) -> None:
        # Rich takes a millisecond for each line.
        self.out.file.write("".join(f"{text.printable(line)}\n" for line in lines))
        self.out.file.flush()

    def read(self, workload: Workload) -> None:
        malformed = [skip for skip in workload.skipped if skip.is_malformed]
        for skip in malformed[:_MOST_NAMED]:
            self.problem("warning", f"{skip.place} is malformed: {skip.reason}")
        headline = workloads.headline(workload)
        self.line(f"{headline} `fuzzops import` lists the others." if workload.skipped else headline)

    def heading(self, finding: Finding, status: str, target: object, remark: str = "") -> None:
        label = (f"{status} {finding.severity}", _COLOURS[finding.severity])
        rest = f"  {finding.id}  {target}: {finding.title}{remark}"
        self.out.print(Text.assemble(label, text.printable(rest)))

    def finding(
        self,
        finding: Finding,
        status: str,
        target: object,
        corpus: Path,
        flags: Sequence[str] = (),
        more: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.heading(finding, status, target)
        self.line("\n".join(text.details(finding, corpus, flags, more)))


def _progress(summary: Summary) -> str:
    cases, seconds = summary.tally.count(), summary.seconds
    clock = f"{text.duration(summary.budget - seconds)} left" if summary.budget else text.duration(seconds)
    ops = f"{len(summary.tally.ops() & {*summary.ops})}/{len(summary.ops)} ops"
    rate = cases / max(seconds, 1e-9)
    found = groups.counted(groups.statuses_so_far(summary))
    return f"{clock}, {cases:,} cases ({rate:,.0f}/s), {ops}, {found}"


class RunReport:
    def __init__(self, screen: Screen, flags: Sequence[str] = (), verbose: bool = False) -> None:
        """`flags` are those of the run that a replay needs too."""
        self._screen, self._flags, self._verbose = screen, flags, verbose
        self._live = (
            Live(console=screen.out, auto_refresh=False, transient=True)
            if screen.out.is_interactive
            else None
        )
        self._next_line = _FIRST_LOG_LINE
        self._announced: dict[tuple[str, str], Finding] = {}
        """By group and status, the most severe member that has had a line."""

    def __call__(self, event: Event) -> None:
        match event:
            case Notice(message):
                self._screen.problem("warning", message)
            case Started(summary):
                targets = ", ".join(f"{target} {version}" for target, version in summary.versions.items())
                targets += "".join(
                    f", against {name} {version}" for name, version in summary.baselines.items()
                )
                self._screen.line(
                    f"Fuzzing {text.counted(len(summary.ops), 'op')} on {targets}, seed {summary.seed}"
                )
            case Tick(summary) if self._live:
                self._live.start()
                self._live.update(Text(_progress(summary)), refresh=True)
            case Tick(summary) if summary.seconds >= self._next_line:
                self._next_line = summary.seconds + min(summary.seconds, _LONGEST_SILENCE)
                self._screen.line(_progress(summary))
            case Reported() if event.status != "known":
                self._announce(event)

    def _announce(self, reported: Reported) -> None:
        """A group gets one line, and another only for a member that is more severe."""
        finding = reported.finding
        group = finding.group or finding.id
        earlier = self._announced.get((group, reported.status))
        if earlier and earlier.is_at_least(finding.severity):
            return
        self._announced[group, reported.status] = finding
        remark = "" if group == finding.id else f" [in group {group}]"
        self._screen.heading(finding, reported.status, reported.target, remark)

    def close(self) -> None:
        if self._live:
            self._live.stop()

    def summarise(self, summary: Summary) -> None:
        screen = self._screen
        if summary.tally.verdicts and (self._verbose or len(summary.ops) <= _MOST_NAMED):
            legend, header, rows = coverage.table(summary)
            screen.line(f"\n{legend}")
            screen.table(header, rows)
        found = groups.of_run(summary)
        self._news(summary, found)
        self._known(summary, found)
        screen.line()
        if any(finding.target.file and finding.status == "new" for finding in summary.findings.values()):
            screen.line(
                "If a kernel is not meant for such a call, say so in its keywords: help(fuzzops.kernel)."
            )
        for line in scopes.lines(summary):
            screen.line(line)
        screen.lines(exemptions.lines(summary, self._verbose))
        if summary.workload:
            screen.lines(workloads.calls(summary, self._verbose))
            screen.table(*workloads.table(summary), range(1, 1 + len(summary.versions)))
            screen.lines(workloads.notes(summary))
            screen.lines(recorded.lines(summary, self._verbose))
        self._corpus(summary)
        self._loose_ends(summary)
        self._counts(summary)
        ending = " Interrupted." if summary.interrupted else ""
        cases = text.counted(summary.tally.count(), "case")
        findings = groups.counted(group.status for group in found)
        screen.line(
            f"{cases} in {summary.seconds:.1f}s, {findings}. Seed {summary.seed}.{ending}",
            "bold",
        )

    def _in_full(self, summary: Summary, found: groups.ReportedGroup) -> None:
        lead, facts = found.lead, groups.facts(found.group, self._verbose)
        facts = recorded.facts(summary, lead, self._verbose) + facts
        self._screen.line()
        self._screen.finding(lead.shown, lead.status, lead.target, summary.corpus, self._flags, facts)
        for other in found.findings[1:] if self._verbose else ():
            self._screen.line(
                f"  also {other.status}  {other.finding.id}  {other.target}: {other.finding.title}"
            )

    def _table(self, found: Sequence[groups.ReportedGroup], most: int) -> None:
        rows = [groups.cells(group, _WIDEST_TITLE) for group in found[:most]]
        self._screen.table(groups.HEADER, rows, groups.NUMBERS)
        if len(found) > most:
            self._screen.line(f"and {len(found) - most:,} more")

    def _news(self, summary: Summary, found: Sequence[groups.ReportedGroup]) -> None:
        """Of many, the first is shown in full and the next get a line each."""
        screen, sections = self._screen, groups.news(found)
        is_brief = sum(map(len, sections.values())) > _MOST_IN_FULL and not self._verbose
        if is_brief:
            self._in_full(summary, found[0])
        for heading, news in sections.items():
            screen.line(f"\n{heading}: {text.counted(len(news), 'group')}", "bold")
            if is_brief:
                self._table(news, _MOST_LISTED if heading == groups.LISTED else _MOST_NAMED)
                continue
            for group in news:
                self._in_full(summary, group)
        if is_brief:
            where = text.corpus_flag(summary.corpus)
            screen.line(f"\nFor one group: fuzzops show ID{where}. For a page of all: fuzzops report{where}")

    def _known(self, summary: Summary, found: Sequence[groups.ReportedGroup]) -> None:
        """A few that are open get a line each, since whoever mends a kernel waits for them to go."""
        known = [group for group in found if group.status == "known"]
        if not known:
            return
        self._screen.line(f"\n{groups.known(known)}", "bold")
        if self._verbose:
            for group in known:
                self._in_full(summary, group)
            return
        if 0 < len(unsettled := [group for group in known if group.group.state == "open"]) <= _MOST_LISTED:
            self._table(unsettled, _MOST_LISTED)
        where = text.corpus_flag(summary.corpus)
        self._screen.line(f"To list them: fuzzops list --groups --status known{where}")

    def _some(self, names: Collection[str]) -> str:
        return groups.some(sorted(names), len(names) if self._verbose else _MOST_LISTED)

    def _corpus(self, summary: Summary) -> None:
        for label, state in (("fixed", "open"), ("accepted, but no longer failing", "accepted")):
            found = summary.passing(state)
            for reported in found[: None if self._verbose else _MOST_LISTED]:
                self._screen.line(
                    f"{label}  {reported.finding.id}  {reported.target}: {reported.finding.title}", "green"
                )
            if not self._verbose and (more := len(found[_MOST_LISTED:])):
                self._screen.line(f"{label}  and {more:,} more", "green")
        if late := summary.unreplayed:
            self._screen.line(
                f"Not replayed, for lack of time or memory: {late} of {len(summary.replayed)} entries"
            )

    def _loose_ends(self, summary: Summary) -> None:
        for error in summary.errors.values():
            self._screen.problem(error.label, f"in {error.op}: {error.cause} (--json records the traceback)")
        if summary.tally.count(None, "failed"):
            self._screen.line(text.ledger(summary.ledger))

    def _programs(self, summary: Summary, target: Target) -> None:
        tally, passes = summary.tally, summary.scopes[target].passes
        counts = {nodes: count for (where, nodes), count in tally.programs.items() if where == target}
        if counts:
            graphs = text.counted(sum(counts.values()) - counts.get(1, 0), "graph")
            self._screen.line(
                f"Programs on {target}: {text.counted(counts.get(1, 0), 'single call')}, {graphs}"
            )
        if fired := [name for name in passes if tally.fired[target, name]]:
            rows = [
                (name, f"{tally.applied[target, name]:,}", f"{tally.fired[target, name]:,}") for name in fired
            ]
            self._screen.table((f"pass on {target}", "ran", "fired"), rows, range(1, 3))
        # A pass that crashes never gets to say that it fired.
        guilty = {pass_name(finding.finding.culprit) for finding in summary.findings.values()}
        if idle := set(passes) - set(fired) - guilty:
            self._screen.line(
                f"Not tested on {target}, since they never changed a program: {self._some(idle)}"
            )

    def _counts(self, summary: Summary) -> None:
        tally, rows = summary.tally, []
        for target, version in summary.versions.items():
            self._programs(summary, target)
            if target.device_kind == "cuda":
                self._screen.line(f"{target} ran on {summary.hardware[target]}")
            if summary.large:
                millions, huge = tally.sizes[target, MILLIONS], tally.sizes[target, HUGE]
                long = f", {count:,} long reductions" if (count := tally.sizes[target, LONG]) else ""
                self._screen.line(
                    f"Large cases on {target}: {millions:,} of {MILLIONS}, {huge:,} {HUGE}{long}"
                )
            routes = defaultdict(list)
            for op, route in sorted(key[1:] for key in tally.routes if key[0] == target):
                routes[route].append(op)
            if routes and (self._verbose or len(summary.ops) <= _MOST_NAMED):
                ran = "; ".join(
                    f"{'fused kernel' if r == 'kernel' else r}: {', '.join(ops)}" for r, ops in routes.items()
                )
                self._screen.line(f"Fused ops on {target} ran as {ran}")
            ops = summary.scopes[target].ops
            if missed := set(ops) - tally.ops(target):
                self._screen.line(f"Not checked on {target}: {self._some(missed)}")
            counts = (f"{tally.count(target, status):,}" for status in STATUSES)
            rows.append((str(target), version, f"{len(ops) - len(missed)}/{len(ops)}", *counts))
        self._screen.table(("target", "version", "ops", *STATUSES), rows, range(2, 7))
