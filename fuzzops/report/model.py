"""The examination of a saved model, on the console and as JSON."""

import json
import shlex
import statistics
from collections import Counter
from collections.abc import Sequence

from fuzzops.models.blame import Blame
from fuzzops.models.inputs import spell
from fuzzops.models.results import Examination, Failure, Tally
from fuzzops.models.tolerance import STATUSES
from fuzzops.report import text
from fuzzops.report.console import Screen

JSON_FORMAT = 1
_ROW = "{:<9}  {:<12}  {:>6}  {:>12}  {:>6}  {:>9}  {:>10}"


def _shapes(shapes: dict[str, list[int]]) -> str:
    return " ".join(f"{name}{shape}" for name, shape in shapes.items())


def _cause(blame: Blame) -> list[tuple[str, str]]:
    cure = "the model is right without it" if blame.cured else "leaving out only this one is no cure"
    rows = [("level", blame.level), ("pass", blame.guilty and f"{blame.guilty} ({cure})")]
    return [row for row in rows if row[1]]


class ModelReport:
    def __init__(self, screen: Screen, flags: Sequence[str]) -> None:
        """`flags` are those that the command for a replay must repeat."""
        self._screen, self._flags = screen, flags

    def __call__(self, event: Examination | Tally) -> None:
        if isinstance(event, Tally):
            counts = (event.statuses[status] for status in STATUSES)
            row = (event.variant, event.check, *counts, event.identical, f"{event.difference:.2g}")
            self._screen.line(_ROW.format(*row))
            return
        engine = f"{event.model.engine.framework} {event.version}"
        samples = text.counted(len(event.shapes), "sample")
        self._screen.line(
            f"{event.model} on {engine}, {event.signature.precision}, {samples}, seed {event.seed}"
        )
        for line in text.aligned(
            [
                (model_input.name, model_input.dtype + spell(model_input.shape))
                for model_input in event.signature.inputs
            ]
        ):
            self._screen.line(line)
        self._screen.line()
        self._screen.line(_ROW.format("variant", "check", *STATUSES, "identical", "difference"), "bold")

    def _latencies(self, report: Examination) -> None:
        if report.timed is None or not report.latencies:
            return
        self._screen.line(f"\nLatency for {_shapes(report.shapes[report.timed])}")
        rows = [
            (
                latency.variant,
                str(latency.threads),
                *(f"{1e3 * f(latency.seconds):.3f}" for f in (statistics.median, min)),
            )
            for latency in report.latencies
        ]
        self._screen.table(("variant", "threads", "median ms", "best ms"), rows, range(1, 4))

    def _failure(self, report: Examination, failure: Failure) -> None:
        self._screen.line(f"\n{failure.severity}  {failure.variant}, {failure.check}: {failure.title}", "red")
        given = [word for path in failure.inputs for word in ("--input", str(path))]
        replay = shlex.join(["fuzzops", "model", str(report.model), *given, *self._flags])
        for line in text.aligned([*_cause(failure.blame), ("replay", replay)]):
            self._screen.line(line)

    def summarise(self, report: Examination) -> None:
        self._latencies(report)
        doubts = sum((tally.doubts for tally in report.tallies), Counter[str]())
        notes = [f"{text.counted(count, 'run')} inconclusive: {reason}." for reason, count in doubts.items()]
        notes += [
            f"Left out {_shapes(report.shapes[sample])}, for which the plain model {error}"
            for sample, error in report.rejected.items()
        ]
        notes += [
            f"{tally.variant} does not repeat bit for bit, though it stays within rounding."
            for tally in report.tallies
            if tally.check == "determinism" and tally.identical < tally.statuses["passed"]
        ]
        if notes:
            self._screen.line("\n" + "\n".join(notes))
        for failure in report.failures:
            self._failure(report, failure)
        runs = text.counted(sum(tally.statuses.total() for tally in report.tallies), "run")
        failures = text.counted(len(report.failures), "failure")
        self._screen.line(f"\n{failures} in {runs}, {text.duration(report.seconds)}.", "bold")


def as_json(report: Examination) -> str:
    document = {
        "format": JSON_FORMAT,
        "model": str(report.model),
        "framework": report.model.engine.framework,
        "version": report.version,
        "precision": report.signature.precision,
        "seed": report.seed,
        "seconds": round(report.seconds, 2),
        "samples": [
            {"shapes": shapes, "rejected": report.rejected.get(sample)}
            for sample, shapes in enumerate(report.shapes)
        ],
        "checks": [
            {
                "check": tally.check,
                "variant": tally.variant,
                **{status: tally.statuses[status] for status in STATUSES},
                "identical": tally.identical,
                "difference": tally.difference,
                "doubts": dict(tally.doubts),
            }
            for tally in report.tallies
        ],
        "latency": [
            {
                "variant": latency.variant,
                "threads": latency.threads,
                "sample": report.timed,
                "median_ms": 1e3 * statistics.median(latency.seconds),
                "best_ms": 1e3 * min(latency.seconds),
            }
            for latency in report.latencies
        ],
        "failures": [
            {
                "check": failure.check,
                "variant": failure.variant,
                "severity": failure.severity,
                "title": failure.title,
                "level": failure.blame.level or None,
                "pass": failure.blame.guilty or None,
                "cured": failure.blame.cured,
                "inputs": list(map(str, failure.inputs)),
            }
            for failure in report.failures
        ],
        "error": report.shortfall or None,
    }
    return json.dumps(document, indent=2) + "\n"
