"""Measures how many of the planted bugs fuzzops finds, how soon, and how small.

python benchmarks/planted.py [--bug GLOB] [--seed N] [--json FILE]

A trial is `fuzzops run --target torch --op OP --jobs 1 --seed N` on an empty corpus. A finding is the
plant's if its case passes on stock torch. A trial is a hit if such a finding was detected within 10 s of the
first case, and shrunk within 60 s. Where the shipped corpus has findings on torch for the op, one more trial
starts from those, and shows whether the plant is still reported as new.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from fuzzops.core import catalogue
from fuzzops.core.finding import Finding
from fuzzops.corpus.store import Corpus
from fuzzops.engine.events import Event, Reported, Tick
from fuzzops.engine.settings import Settings
from fuzzops.execute.server_pool import ServerPool
from kernels.bugs import BUGS, Bug
from trials import TORCH, fuzz, replaced, stock_torch

DETECT_SECONDS, SHRINK_SECONDS = 10, 60
SHIPPED = Path(__file__).resolve().parents[1] / "corpus"
_SERVERS = ExitStack()


@dataclass(frozen=True)
class Catch:
    """A finding that the plant caused. Its times count from the first case."""

    id: str
    title: str
    status: str
    elements: int
    shrunk: bool
    detected: float
    reported: float

    @property
    def in_time(self) -> bool:
        return self.shrunk and self.detected <= DETECT_SECONDS and self.reported <= SHRINK_SECONDS


@dataclass
class Trial:
    seed: int
    cases: int = 0
    catches: list[Catch] = field(default_factory=list)
    stock: dict[str, str] = field(default_factory=dict)
    """The status of each finding that stock torch has too."""
    errors: list[str] = field(default_factory=list)

    @property
    def hit(self) -> bool:
        return any(caught.in_time for caught in self.catches)


@dataclass
class Score:
    bug: str
    kind: str
    op: str
    blind: bool
    trials: list[Trial]
    beside_known: Trial | None
    """The trial that started from the shipped findings of the op."""

    @property
    def findings(self) -> int:
        return len({catch.id for trial in self.trials for catch in trial.catches})

    @property
    def new_beside_known(self) -> bool | None:
        """None unless a known finding failed again in that trial."""
        if not self.beside_known or "known" not in self.beside_known.stock.values():
            return None
        return any(caught.status == "new" for caught in self.beside_known.catches)


@cache
def _passes_on_stock() -> Callable[[Finding], bool]:
    """One server for each process of the pool. It ends with that process."""
    return _SERVERS.enter_context(stock_torch())


class Watch:
    """Attributes the findings of a trial as they come, and ends it once little more can be learnt."""

    def __init__(self, bug: Bug, options: argparse.Namespace) -> None:
        self.caused: list[Reported] = []
        self._options = options
        # Each step of shrinking a hang waits for it.
        self._give_up = SHRINK_SECONDS if bug.kind == "hangs" else options.give_up
        self._first_catch = 0.0

    def __call__(self, event: Event) -> bool:
        if isinstance(event, Reported) and _passes_on_stock()(event.finding):
            self.caused.append(event)
            self._first_catch = self._first_catch or time.monotonic()
        if self._options.max_cases or not isinstance(event, Tick) or event.summary.first_case is None:
            return False
        if self.caused:
            return time.monotonic() > self._first_catch + self._options.linger
        give_up = self._give_up if event.summary.tally.count(None, "failed") else DETECT_SECONDS
        return event.summary.seconds - event.summary.first_case > give_up


def _trial(
    bug: Bug, servers: ServerPool, seed: int, known: Iterable[Path], options: argparse.Namespace
) -> Trial:
    watch = Watch(bug, options)
    with tempfile.TemporaryDirectory() as corpus:
        for folder in known:
            shutil.copytree(folder, Path(corpus, bug.op, folder.name))
        budget = None if options.max_cases else 2 * SHRINK_SECONDS
        settings = Settings((bug.op,), seed, Path(corpus), (TORCH,), budget, options.max_cases)
        summary = fuzz(servers, settings, watch)
        if options.keep:
            shutil.copytree(corpus, options.keep / bug.name, dirs_exist_ok=True)
    trial = Trial(seed, summary.tally.count())
    for reported in summary.findings.values():
        finding = reported.finding
        if all(finding.id != other.finding.id for other in watch.caused):
            trial.stock[finding.id] = reported.status
            continue
        times = (
            round(max(at - summary.first_case, 0), 2)
            for at in (reported.detected_seconds, reported.reported_seconds)
        )
        trial.catches.append(
            Catch(finding.id, finding.title, reported.status, finding.case.elements, finding.shrunk, *times)
        )
    trial.errors = [error.traceback for error in summary.errors.values()]
    return trial


def measure(options: argparse.Namespace, name: str, known: list[Path]) -> Score:
    bug = BUGS[name]
    _passes_on_stock()
    with replaced(name) as servers:
        trials = [_trial(bug, servers, seed, (), options) for seed in options.seed]
        beside_known = _trial(bug, servers, options.seed[0], known, options) if known else None
    return Score(name, bug.kind, bug.op, bug.blind, trials, beside_known)


def _median(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(statistics.median(listed), 2) if listed else None


def figures(scores: list[Score]) -> dict[str, Any]:
    """The medians are over the first catch of each trial."""
    trials = [trial for score in scores for trial in score.trials]
    firsts = [trial.catches[0] for trial in trials if trial.catches]
    beside_known = [score.new_beside_known for score in scores if score.new_beside_known is not None]
    return {
        "bugs": len(scores),
        "trials": len(trials),
        "hits": sum(trial.hit for trial in trials),
        "bugs_hit_on_every_seed": sum(all(trial.hit for trial in score.trials) for score in scores),
        "bugs_never_found": [score.bug for score in scores if not score.findings],
        "median_seconds_to_detect": _median(first.detected for first in firsts),
        "median_seconds_to_report": _median(first.reported for first in firsts),
        "median_elements": _median(first.elements for first in firsts),
        "median_findings": _median(score.findings for score in scores if score.findings),
        "most_findings_in_a_trial": max(len(trial.catches) for trial in trials),
        "over_three_over_all_seeds": [score.bug for score in scores if score.findings > 3],
        "beside_known": len(beside_known),
        "new_beside_known": sum(beside_known),
    }


def _row(*cells: object) -> str:
    return "{:32}{:14}{:>5}{:>10}{:>10}{:>10}{:>10}  {}".format(
        *("-" if c is None else str(c) for c in cells)
    )


def show(score: Score) -> None:
    own = figures([score])
    medians = (own[f"median_{name}"] for name in ("seconds_to_detect", "seconds_to_report", "elements"))
    beside_known = {None: "", True: "new", False: "NOT REPORTED"}[score.new_beside_known]
    row = _row(
        score.bug, score.kind, f"{own['hits']}/{own['trials']}", *medians, score.findings, beside_known
    )
    print(row.rstrip(), flush=True)


def summarise(name: str, totals: dict[str, Any]) -> None:
    print(f"\n{name}: recall {totals['hits'] / totals['trials']:.1%}")
    for label, value in totals.items():
        text = (", ".join(value) or "none") if isinstance(value, list) else value
        print(f"  {label.replace('_', ' '):32}{text}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--bug", action="append", metavar="GLOB", help="a name or a kind; repeatable; default: all")
    add("--seed", action="append", type=int, metavar="N", help="repeatable; default: 1 to 5")
    add("--parallel", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="trials at once")
    add("--linger", type=float, default=2, metavar="S", help="go on for so long after the first catch")
    add("--give-up", type=float, default=20, metavar="S", help="give up if failures bring no catch by then")
    add("--max-cases", type=int, metavar="N", help="end each trial by count, so that it can be repeated")
    add("--keep", type=Path, metavar="DIR", help="keep each bug's corpus here")
    add("--json", type=Path, metavar="FILE")
    options = parser.parse_args()
    options.seed = options.seed or [1, 2, 3, 4, 5]
    names = []
    for glob in options.bug or ["*"]:
        chosen = [name for name, bug in BUGS.items() if fnmatch(name, glob) or fnmatch(bug.kind, glob)]
        if not chosen:
            parser.error(f"no bug matches {glob!r}. Choose from: {', '.join(BUGS)}")
        names += chosen
    options.bug = list(dict.fromkeys(names))
    if absent := {BUGS[name].op for name in names} - set(catalogue.ops()):
        parser.error(f"the catalogue lacks {', '.join(sorted(absent))}")
    return options


def main() -> None:
    options = _options()
    shipped = Corpus(SHIPPED)
    stored = [
        entry for entry in shipped.entries(partial(print, file=sys.stderr)) if entry.target.kind == TORCH
    ]
    known = [
        [shipped.folder(finding) for finding in stored if finding.op == BUGS[name].op] for name in options.bug
    ]
    print(
        _row("bug", "kind", "hits", "detect s", "report s", "elements", "findings", "beside known"),
        flush=True,
    )
    scores = []
    with ProcessPoolExecutor(min(options.parallel, len(options.bug)), get_context("fork")) as pool:
        for score in pool.map(partial(measure, options), options.bug, known):
            show(score)
            scores.append(score)
    groups = {"all": scores, "blind": [score for score in scores if score.blind]}
    totals = {name: figures(group) for name, group in groups.items() if group}
    for name, total in totals.items():
        summarise(name, total)
    if options.json:
        bugs = [asdict(score) | {"findings": score.findings, "figures": figures([score])} for score in scores]
        options.json.write_text(json.dumps({**totals, "bugs": bugs}, indent=1) + "\n")


if __name__ == "__main__":
    main()
