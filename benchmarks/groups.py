"""Measures whether one bug is one group, and whether a known bug hides another.

python benchmarks/groups.py [--part 1|2] [--bug GLOB] [--seed N] [--json FILE]

Part 1 fuzzes each planted bug with five seeds on one corpus. The runs meet the ops of a spanning bug bit by
bit. A finding is the plant's if its case passes on stock torch. The outcome is `one` if those findings are in
one group, which has none of torch's own, and are new or regressed in one run.

Part 2 lets a corpus learn one bug of a pair, then fuzzes with both planted. The outcome is `new` if a new
finding passes with only the first. Otherwise the second is fuzzed alone, on an empty corpus: it was `hidden`
if it is found there. Look-alikes are in different ops, and must also end in different groups.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from fuzzops.core.finding import CONFIRMED, Finding
from fuzzops.core.target import Target
from fuzzops.corpus.groups import Group, grouped
from fuzzops.corpus.store import Corpus
from fuzzops.engine.events import Event, Reported
from fuzzops.engine.settings import Settings
from fuzzops.execute.server_pool import ServerPool
from fuzzops.replay.replay import Replayer
from group_scores import FIRST_NOT_FOUND, HIDDEN, NEW, NOT_FOUND, ONE, ops_of_run, outcome_of_bug, share
from kernels import ALL_BUGS, SPANNING
from kernels.bugs import BUGS
from pairs import LOOK_ALIKE, OWN_KERNEL, PAIRS, Pair
from trials import TORCH, fuzz, passes, planting

OWN_KERNELS = Target.parse(str(Path(__file__).resolve().with_name("unstable_kernels.py")))
# Every case that hangs costs a timeout, so that a run on a hang is also given a time.
_HANG_SECONDS = 20
# So many ops of a spanning bug are learnt before a second bug is planted in one of them.
_LEARNT_OPS = 3
# A second bug is hidden if it is not new in so many runs.
_SECOND_RUNS = 3

_warn = partial(print, file=sys.stderr)


@dataclass
class Row:
    name: str
    kind: str
    outcome: str = ""
    figures: dict[str, Any] = field(default_factory=dict)
    details: list[str] = field(default_factory=list)
    """The findings and groups that explain the outcome."""
    seconds: float = 0


class Servers:
    """Servers to fuzz on, and servers to replay on. Each pair has a file that names its plants."""

    def __init__(self, folder: Path) -> None:
        self._fuzzed, self._replayed = folder / "fuzzed", folder / "replayed"
        self._pool, self._replayer = ServerPool(), Replayer(named=[OWN_KERNELS])
        for file, owner in ((self._fuzzed, self._pool), (self._replayed, self._replayer)):
            file.touch()
            with planting(REPLACED_KERNELS_FILE=str(file)):
                owner.launch([TORCH, OWN_KERNELS])
        self._pool.live_target(TORCH)
        self._replayer.live_targets(TORCH)

    def fuzz(
        self, plants: Iterable[str], settings: Settings, enough: Callable[[Event], bool] = lambda _: False
    ) -> list[Reported]:
        self._fuzzed.write_text(" ".join(plants))
        with planting(REPLACED_KERNELS_FILE=str(self._fuzzed)):
            summary = fuzz(self._pool, settings, enough)
        for error in summary.errors.values():
            _warn(error.traceback)
        return list(summary.findings.values())

    def passing_with(self, *plants: str) -> Callable[[Finding], bool]:
        """Tells whether a finding's case passes with only these plants. Each case is replayed once."""
        answers: dict[object, bool] = {}

        def answer(finding: Finding) -> bool:
            if (key := (finding.id, finding.case)) not in answers:
                self._replayed.write_text(" ".join(plants))
                answers[key] = passes(self._replayer, finding)
            return answers[key]

        return answer


@cache
def _servers(scratch: Path) -> Servers:
    """One set for each process of the pool. It ends with that process."""
    return Servers(Path(tempfile.mkdtemp(dir=scratch)))


def _ids(group: Group) -> set[str]:
    return {found.id for member in group.members for found in (member, *member.counted)}


def _groups(corpus: Path) -> list[Group]:
    return grouped(Corpus(corpus).headings(_warn))


def _described(groups: Iterable[Group], labels: dict[str, str]) -> list[str]:
    lines = []
    for group in groups:
        lines.append(f"group {group.id}  {group.why}")
        for member in group.members:
            for found in (member, *member.counted):
                label = labels.get(found.id, "stored" if found is member else "counted")
                trigger = ", ".join(sorted(found.trigger or ()))
                lines.append(f"  {label:8}{found.id}  {found.title}  [{found.check}: {trigger}]")
    return lines


def _corpus(options: argparse.Namespace, name: str) -> Path:
    corpus = (options.keep or options.scratch) / name
    shutil.rmtree(corpus, ignore_errors=True)
    return corpus


def one_group(options: argparse.Namespace, name: str) -> list[Row]:
    bug, servers, corpus = ALL_BUGS[name], _servers(options.scratch), _corpus(options, name)
    began, is_caused = time.monotonic(), servers.passing_with()
    budget = _HANG_SECONDS if bug.kind == "hangs" else None
    findings: dict[str, Finding] = {}
    red: dict[int, list[str]] = defaultdict(list)
    for number, seed in enumerate(options.seed):
        ops = tuple(ops_of_run(bug.ops, number, len(options.seed)))
        for reported in servers.fuzz(
            [name], Settings(ops, seed, corpus, (TORCH,), budget, options.max_cases)
        ):
            findings[reported.finding.id] = reported.finding
            if reported.status != "known" and is_caused(reported.finding):
                red[seed].append(f"{reported.status} {reported.finding.id}  {reported.finding.title}")
    findings |= {entry.id: entry for entry in Corpus(corpus).entries(_warn)}
    caused = {finding.id for finding in findings.values() if is_caused(finding)}
    stock = findings.keys() - caused
    groups = [group for group in _groups(corpus) if _ids(group) & caused]
    outcome = outcome_of_bug(map(_ids, groups), caused, stock, len(red))
    ops_met = {op for group in groups for op in group.ops}
    figures = {"groups": len(groups), "red_seeds": list(red), "findings": len(caused), "ops": len(ops_met)}
    details = [f"seed {seed}: {line}" for seed, lines in red.items() for line in lines]
    labels = dict.fromkeys(caused, "plant") | dict.fromkeys(stock, "stock")
    details += _described(groups or _groups(corpus), labels)
    return [Row(name, bug.kind, outcome, figures, details, round(time.monotonic() - began, 1))]


class PairTrials:
    """The trials of some pairs. What a corpus has learnt of a bug serves all that begin with it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._servers = options, _servers(options.scratch)
        self._learnt: dict[str, Path | None] = {}

    def _settings(self, pair: Pair, ops: Sequence[str], seed: int, corpus: Path) -> Settings:
        target = Target.parse(f"{OWN_KERNELS}::{pair.op}") if pair.relation == OWN_KERNEL else TORCH
        own_ops = () if target.file else tuple(ops)
        return Settings(own_ops, seed, corpus, (target,), None, self._options.max_cases)

    def _learn(self, pair: Pair, name: str) -> Path | None:
        """A corpus of whole runs, up to the first that finds the bug."""
        corpus = Path(tempfile.mkdtemp(dir=self._options.scratch))
        is_caused = self._servers.passing_with()
        ops = [pair.op] if pair.op else []
        if name in ALL_BUGS:
            ops = list(dict.fromkeys([*ops, *ALL_BUGS[name].ops]))[:_LEARNT_OPS]
        for seed in self._options.seed:
            found = self._servers.fuzz([name], self._settings(pair, ops, seed, corpus))
            if any(is_caused(reported.finding) for reported in found):
                return corpus
        return None

    def _first_news(
        self, pair: Pair, second: str, plants: Sequence[str], corpus: Path
    ) -> tuple[int, list[Finding]]:
        """The runs that it took for findings to be new that pass without `second`, and those findings."""
        is_caused = self._servers.passing_with(*(name for name in plants if name != second))

        def is_news(event: Event) -> bool:
            return isinstance(event, Reported) and event.status != "known" and is_caused(event.finding)

        def enough(event: Event) -> bool:
            return is_news(event) and event.finding.evidence == CONFIRMED

        # The corpus has learnt from the first seeds, so that the last bring it other cases.
        seeds = self._options.seed[::-1][:_SECOND_RUNS]
        for runs, seed in enumerate(seeds, 1):
            settings = self._settings(pair, [pair.op or ALL_BUGS[second].op], seed, corpus)
            if news := list(filter(is_news, self._servers.fuzz(plants, settings, enough))):
                return runs, [reported.finding for reported in news]
        return len(seeds), []

    def trial(self, pair: Pair, first: str, second: str) -> Row:
        row, began = Row(f"{first} > {second}", pair.relation, FIRST_NOT_FOUND), time.monotonic()
        if first not in self._learnt:
            self._learnt[first] = self._learn(pair, first)
        if learnt := self._learnt[first]:
            corpus = shutil.copytree(learnt, _corpus(self._options, f"{first}+{second}"))
            known = {name for group in _groups(corpus) for name in _ids(group)}
            runs, news = self._first_news(pair, second, pair.bugs, corpus)
            groups, new = _groups(corpus), {finding.id for finding in news}
            row.outcome, row.figures = NEW, {"runs": runs}
            row.details = _described(groups, dict.fromkeys(known, "learnt") | dict.fromkeys(new, "second"))
            if not news:
                alone = self._first_news(pair, second, [second], _corpus(self._options, f"{second}-alone"))[1]
                row.outcome = HIDDEN if alone else NOT_FOUND
                row.details += [f"alone: {found.title}  {sorted(found.identity.trigger)}" for found in alone]
            elif pair.relation == LOOK_ALIKE and any(ids & known and ids & new for ids in map(_ids, groups)):
                row.outcome = "joined"
        row.seconds = round(time.monotonic() - began, 1)
        return row


def second_bugs(options: argparse.Namespace, pairs: list[Pair]) -> list[Row]:
    trials = PairTrials(options)
    return [trials.trial(pair, *order) for pair in pairs for order in (pair.bugs, pair.bugs[::-1])]


def show(row: Row) -> None:
    figures = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in row.figures.items())
    lines = [f"{row.outcome:18}{row.name:62}{row.kind:15}{row.seconds:5} s  {figures}"]
    if row.outcome not in (ONE, NEW):
        lines += [f"    {line}" for line in row.details]
    print("\n".join(lines), flush=True)


def totals(bugs: list[Row], trials: list[Row]) -> dict[str, dict[str, Any]]:
    sections = {
        "one group and one red run": (ONE, bugs),
        "of those, spanning bugs": (ONE, [row for row in bugs if row.name in SPANNING]),
        "second bug is new": (NEW, [row for row in trials if row.kind != LOOK_ALIKE]),
        "look-alikes stay apart": (NEW, [row for row in trials if row.kind == LOOK_ALIKE]),
    }
    figures = {}
    for title, (success, rows) in sections.items():
        if outcomes := [row.outcome for row in rows]:
            figures[title] = {
                "share": share(outcomes, success),
                "share of those found": share(outcomes, success, (NOT_FOUND, FIRST_NOT_FOUND)),
                "total": len(outcomes),
                **Counter(outcomes),
            }
    return figures


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--part", type=int, choices=(1, 2), help="default: both")
    add(
        "--bug",
        action="append",
        metavar="GLOB",
        help="a name, a kind or a relation; repeatable; default: all",
    )
    add("--seed", action="append", type=int, metavar="N", help="repeatable; default: 1 to 5")
    add("--max-cases", type=int, default=1000, metavar="N", help="of each run")
    add("--parallel", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="runs at once")
    add("--keep", type=Path, metavar="DIR", help="keep each corpus here, in place of any that has its name")
    add("--json", type=Path, metavar="FILE")
    options = parser.parse_args()
    options.seed = options.seed or [1, 2, 3, 4, 5]
    bugs = {name: (name, bug.kind) for name, bug in (BUGS | SPANNING).items() if options.part != 2}
    pairs = {pair: (*pair.bugs, pair.relation) for pair in PAIRS if options.part != 1}
    chosen = set()
    for glob in options.bug or ["*"]:
        matches = {key for key, names in (bugs | pairs).items() if any(fnmatch(name, glob) for name in names)}
        if not matches:
            names = sorted({name for names in (bugs | pairs).values() for name in names})
            parser.error(f"no bug matches {glob!r}. Choose from: {', '.join(names)}")
        chosen |= matches
    options.bugs = [name for name in bugs if name in chosen]
    options.pairs = [pair for pair in pairs if pair in chosen]
    return options


def main() -> None:
    options = _options()
    by_op = defaultdict(list)
    for pair in options.pairs:
        by_op[pair.op, pair.relation == OWN_KERNEL].append(pair)
    bugs: list[Row] = []
    trials: list[Row] = []
    workers = min(options.parallel, len(options.bugs) + len(by_op))
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(workers, get_context("fork")) as pool:
        options.scratch = Path(scratch)
        tasks = {pool.submit(one_group, options, name): bugs for name in options.bugs}
        tasks |= {pool.submit(second_bugs, options, pairs): trials for pairs in by_op.values()}
        for task in as_completed(tasks):
            if error := task.exception():
                pool.shutdown(cancel_futures=True)
                raise error
            for row in task.result():
                show(row)
                tasks[task].append(row)
    figures = totals(bugs, trials)
    for title, section in figures.items():
        print(f"\n{title}: " + ", ".join(f"{name} {value}" for name, value in section.items()))
    if options.json:
        rows = {"bugs": [asdict(row) for row in bugs], "trials": [asdict(row) for row in trials]}
        options.json.write_text(json.dumps({**figures, **rows}, indent=1) + "\n")


if __name__ == "__main__":
    main()
