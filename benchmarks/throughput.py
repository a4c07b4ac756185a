"""Cases a CPU second of real runs, beside a hand-written Hypothesis test of the same op. Linux only.

python benchmarks/throughput.py [--op OP]... [--seconds 20] [--forward]
python benchmarks/throughput.py --catalogue [--seconds 180] [--seed 1] [--corpus DIR]

Every process of a run is counted, from its first batch on. The test's imports are not counted either.

With --catalogue one job runs the ops of released_ops.txt with seven checks, and the `masked_fill` test runs
in short turns all the while, so that both meet the same machine. The run gets a copy of a corpus that holds
torch's known bugs. Whatever triage is left counts as its cost.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import handwritten
from fuzzops.core.target import Target
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Event, Tick
from fuzzops.engine.settings import Settings
from trials import cpu_seconds

_HERE = Path(__file__).resolve().parent
_RELEASED_CHECKS = ("forward", "gradient", "differential", "determinism", "purity", "variants", "invalid")
# A turn of the hand-written test, and the time from one to the next.
_TURN_SECONDS, _BETWEEN_TURNS = 0.3, 4.0


def fuzzed(op: str, backward: bool, seconds: float) -> tuple[float, float, float]:
    """Cases and distinct combinations of shapes a CPU second, and the mean number of elements."""
    marks: list[tuple[float, int, int, int]] = []

    def attend(event: Event) -> None:
        if isinstance(event, Tick) and event.summary.first_case and len(marks) < 2:
            tally = event.summary.tally
            if not marks or event.summary.seconds > event.summary.first_case + seconds:
                marks.append((cpu_seconds(), tally.count(), len(tally.shapes), tally.elements.total()))
            if len(marks) == 2:
                run.interrupt()

    checks = ("gradient",) if backward else ("forward",)
    with tempfile.TemporaryDirectory() as corpus:
        settings = Settings(
            (op,), 1, Path(corpus), (Target("torch"),), 100 * seconds, checks=checks, measured=True
        )
        run = Run(settings, attend, time.monotonic())
        run.execute()
    cpu, cases, shapes, elements = (last - first for first, last in zip(*marks, strict=True))
    return cases / cpu, shapes / cpu, elements / cases


class SideBySide:
    """Counts a run from its first batch on, and gives the hand-written test its turns meanwhile."""

    def __init__(self, settings: Settings, seconds: float) -> None:
        self._run, self._seconds = Run(settings, self._attend, time.monotonic()), seconds
        self._marks: list[Counter[str]] = []
        self._turns, self._cpu_of_turns = 0, 0.0
        self.by_hand: dict[str, list[float]] = {"forward": [], "gradient": []}
        """The test's cases a CPU second in each turn."""

    def _mark(self) -> None:
        tally = self._run.summary.tally
        counts = Counter(cases=tally.count(), shapes=len(tally.shapes), elements=tally.elements.total())
        counts.update(search=tally.microseconds["cases"], triage=tally.microseconds["triage"])
        counts.update(cpu=round(1e6 * (cpu_seconds() - self._cpu_of_turns)))
        self._marks.append(counts)

    def _take_turn(self) -> None:
        check = ("forward", "gradient")[self._turns % 2]
        drawn, cpu = handwritten.run("masked_fill", check == "gradient", _TURN_SECONDS, 10**4 * self._turns)
        self.by_hand[check].append(len(drawn) / cpu)
        self._turns, self._cpu_of_turns = self._turns + 1, self._cpu_of_turns + cpu

    def _attend(self, event: Event) -> None:
        if not (isinstance(event, Tick) and event.summary.first_case and len(self._marks) < 2):
            return
        elapsed = event.summary.seconds - event.summary.first_case
        if not self._marks or elapsed > self._seconds:
            self._mark()
        elif elapsed > self._turns * _BETWEEN_TURNS:
            self._take_turn()
        if len(self._marks) == 2:
            self._run.interrupt()

    def counts(self) -> Counter[str]:
        """Times are in microseconds."""
        summary = self._run.execute()
        if summary.problem:
            raise SystemExit(summary.problem)
        structures = sum(record.structures for record in summary.records.values())
        return self._marks[1] - self._marks[0] + Counter(structures=structures)


def whole_catalogue(seconds: float, seed: int, known: Path) -> None:
    ops = tuple((_HERE / "released_ops.txt").read_text().split())
    handwritten.run("masked_fill", True, _TURN_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        corpus = shutil.copytree(known, Path(folder, "corpus"))
        settings = Settings(
            ops, seed, corpus, (Target("torch"),), 2 * seconds + 60, checks=_RELEASED_CHECKS, measured=True
        )
        counts = (both := SideBySide(settings, seconds)).counts()
    cpu = counts["cpu"] / 1e6
    rate, cases = counts["cases"] / cpu, counts["cases"]
    print(f"fuzzops: {rate:,.0f} cases a CPU second ({cases:,} in {cpu:.0f} s)")
    print(f"  {counts['structures'] / cpu:,.0f} structures a CPU second")
    print(f"  {counts['shapes'] / cpu:,.0f} new combinations of shapes a CPU second")
    print(f"  {counts['elements'] / cases:,.0f} elements a case")
    print(f"  {counts['triage'] / (counts['triage'] + counts['search']):.0%} of the job's time in triage")
    for check, rates in both.by_hand.items():
        # Now and then a turn has Hypothesis read the source of new modules.
        theirs = statistics.median(rates)
        print(f"by hand, {check}: {theirs:,.0f} cases a CPU second; ratio {rate / theirs:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--op", action="append", choices=list(handwritten.TESTS))
    parser.add_argument("--seconds", type=float, help="for a run: 20, and 180 with --catalogue")
    parser.add_argument("--forward", action="store_true", help="leave out the gradients")
    parser.add_argument("--catalogue", action="store_true", help="all ops and checks, against one test")
    parser.add_argument("--seed", type=int, default=1, help="for --catalogue")
    parser.add_argument("--corpus", type=Path, default=_HERE.parent / "corpus", help="for --catalogue")
    asked = parser.parse_args()
    if asked.catalogue:
        whole_catalogue(asked.seconds or 180, asked.seed, asked.corpus)
        return
    asked.seconds = asked.seconds or 20
    row = "{:12}{:10}{:>9}{:>9}{:>7}{:>8}{:>16}{:>18}"
    print(
        row.format("op", "check", "fuzzops", "by hand", "ratio", "bare", "shapes a second", "elements a case")
    )
    for backward in (False,) if asked.forward else (False, True):
        ratios = []
        for op in asked.op or handwritten.TESTS:
            drawn, cpu = handwritten.run(op, backward, asked.seconds / 3)
            arrays = [[tensor for tensor in args if hasattr(tensor, "shape")] for args in drawn]
            their_shapes = len({tuple(tensor.shape for tensor in case) for case in arrays}) / cpu
            their_elements = statistics.mean(sum(tensor.size for tensor in case) for case in arrays)
            limit = len(drawn) / handwritten.bare(op, backward, drawn)
            rate, shapes, elements = fuzzed(op, backward, asked.seconds)
            ratios.append(rate / (len(drawn) / cpu))
            speeds = f"{rate:,.0f}", f"{len(drawn) / cpu:,.0f}", f"{ratios[-1]:.1f}", f"{limit:,.0f}"
            sizes = f"{shapes:.0f} / {their_shapes:.0f}", f"{elements:.0f} / {their_elements:.0f}"
            print(row.format(op, "gradient" if backward else "forward", *speeds, *sizes), flush=True)
        print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}", flush=True)


if __name__ == "__main__":
    main()
