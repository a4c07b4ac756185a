"""Cases a CPU second of real runs, beside a hand-written Hypothesis test of the same op. Linux only.

python benchmarks/throughput.py [--op OP]... [--seconds 20] [--forward]

Every process of a run is counted, from its first batch on. The test's imports are not counted either.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import psutil

import handwritten
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Event, Tick
from fuzzops.engine.settings import Settings
from fuzzops.target import Target


def _cpu_seconds() -> float:
    """Those of a worker that has ended are its server's children's."""
    return sum(sum(each.cpu_times()[:4]) for each in (psutil.Process(), *psutil.Process().children(True)))


def fuzzed(op: str, backward: bool, seconds: float) -> tuple[float, float, float]:
    """Cases and distinct combinations of shapes a CPU second, and the mean number of elements."""
    marks: list[tuple[float, int, int, int]] = []

    def attend(event: Event) -> None:
        if isinstance(event, Tick) and event.summary.first_case and len(marks) < 2:
            tally = event.summary.tally
            if not marks or event.summary.seconds > event.summary.first_case + seconds:
                marks.append((_cpu_seconds(), tally.count(), len(tally.shapes), tally.elements.total()))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--op", action="append", choices=list(handwritten.TESTS))
    parser.add_argument("--seconds", type=float, default=20, help="for a run; the test gets a third of it")
    parser.add_argument("--forward", action="store_true", help="leave out the gradients")
    asked = parser.parse_args()
    row = "{:12}{:10}{:>9}{:>9}{:>7}{:>8}{:>16}{:>18}"
    print(
        row.format("op", "check", "fuzzops", "by hand", "ratio", "bare", "shapes a second", "elements a case")
    )
    for backward in (False,) if asked.forward else (False, True):
        ratios = []
        for op in asked.op or handwritten.TESTS:
            drawn, cpu = handwritten.run(op, backward, asked.seconds / 3)
            arrays = [[each for each in args if hasattr(each, "shape")] for args in drawn]
            their_shapes = len({tuple(each.shape for each in case) for case in arrays}) / cpu
            their_elements = statistics.mean(sum(each.size for each in case) for case in arrays)
            limit = len(drawn) / handwritten.bare(op, backward, drawn)
            rate, shapes, elements = fuzzed(op, backward, asked.seconds)
            ratios.append(rate / (len(drawn) / cpu))
            speeds = f"{rate:,.0f}", f"{len(drawn) / cpu:,.0f}", f"{ratios[-1]:.1f}", f"{limit:,.0f}"
            sizes = f"{shapes:.0f} / {their_shapes:.0f}", f"{elements:.0f} / {their_elements:.0f}"
            print(row.format(op, "gradient" if backward else "forward", *speeds, *sizes), flush=True)
        print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}", flush=True)


if __name__ == "__main__":
    main()
