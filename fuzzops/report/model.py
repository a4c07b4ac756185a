"""The examination of a saved model, on the console and as JSON."""

import json
import shlex
import statistics
from collections import Counter
from collections.abc import Sequence

from fuzzops.models.blame import Blame
from fuzzops.models.inputs import spell
from fuzzops.models.results import CheckCounts, Examination, ModelFailure
from fuzzops.models.tolerance import BEST_TO_WORST
from fuzzops.report import text
from fuzzops.report.console import Screen

JSON_FORMAT = 1
_ROW = "{:<9}  {:<12}  {:>6}  {:>12}  {:>6}  {:>9}  {:>10}"


def _shapes(shapes: dict[str, list[int]]) -> str:
    return " ".join(f"{name}{shape}" for name, shape in shapes.items())


def _cause(blame: Blame) -> list[tuple[str, str]]:
    cure = "the model is right without it" if blame.cured else "leaving out only this one is no cure"
    rows = [("level", blame.level), ("pass", blame.culprit and f"{blame.culprit} ({cure})")]
    return [row for row in rows if row[1]]


class ModelReport:
    def __init__(self, screen: Screen, flags: Sequence[str]) -> None:
        """`flags` are those that the command for a replay must repeat."""
        self._screen, self._flags = screen, flags

    def __call__(self, event: Examination | CheckCounts) -> None:
        if isinstance(event, CheckCounts):
            counts = (event.statuses[status] for status in BEST_TO_WORST)
            row = (event.variant, event.check, *counts, event.identical, f"{event.difference:.2g}")
            self._screen.line(_ROW.format(*row))
            return
        engine = f"{event.model.engine.framework} {event.version}"
        samples = text.counted(len(event.shapes), "sample")
        self._screen.line(
            f"{event.model} on {engine}, {event.interface.precision}, {samples}, seed {event.seed}"
        )
        for line in text.aligned(
            [
                (model_input.name, model_input.dtype + spell(model_input.shape))
                for model_input in event.interface.inputs
            ]
        ):
            self._screen.line(line)
        self._screen.line()
        self._screen.line(_ROW.format("variant", "check", *BEST_TO_WORST, "identical", "difference"), "bold")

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

    def _failure(self, report: Examination, failure: ModelFailure) -> None:
        self._screen.line(f"\n{failure.severity}  {failure.variant}, {failure.check}: {failure.title}", "red")
        given = [word for path in failure.inputs for word in ("--input", str(path))]
        replay = shlex.join(["fuzzops", "model", str(report.model), *given, *self._flags])
        for line in text.aligned([*_cause(failure.blame), ("replay", replay)]):
            self._screen.line(line)

    def summarise(self, report: Examination) -> None:
        self._latencies(report)
        reasons = sum((counts.inconclusive_reasons for counts in report.checks), Counter[str]())
        notes = [f"{text.counted(count, 'run')} inconclusive: {reason}." for reason, count in reasons.items()]
        notes += [
            f"Left out {_shapes(report.shapes[sample])}, for which the plain model {error}"
            for sample, error in report.rejected.items()
        ]
        notes += [
            f"{counts.variant} does not repeat bit for bit, though it stays within rounding."
            for counts in report.checks
            if counts.check == "determinism" and counts.identical < counts.statuses["passed"]
        ]
        if notes:
            self._screen.line("\n" + "\n".join(notes))
        for failure in report.failures:
            self._failure(report, failure)
        runs = text.counted(sum(counts.statuses.total() for counts in report.checks), "run")
        failures = text.counted(len(report.failures), "failure")
        self._screen.line(f"\n{failures} in {runs}, {text.duration(report.seconds)}.", "bold")


def as_json(report: Examination) -> str:
    document = {
        "format": JSON_FORMAT,
        "model": str(report.model),
        "framework": report.model.engine.framework,
        "version": report.version,
        "precision": report.interface.precision,
        "seed": report.seed,
        "seconds": round(report.seconds, 2),
        "samples": [
            {"shapes": shapes, "rejected": report.rejected.get(sample)}
            for sample, shapes in enumerate(report.shapes)
        ],
        "checks": [
            {
                "check": counts.check,
                "variant": counts.variant,
                **{status: counts.statuses[status] for status in BEST_TO_WORST},
                "identical": counts.identical,
                "difference": counts.difference,
                "doubts": dict(counts.inconclusive_reasons),
            }
            for counts in report.checks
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
                "pass": failure.blame.culprit or None,
                "cured": failure.blame.cured,
                "inputs": list(map(str, failure.inputs)),
            }
            for failure in report.failures
        ],
        "error": report.nothing_checked or None,
    }
    return json.dumps(document, indent=2) + "\n"
