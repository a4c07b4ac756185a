"""Takes a saved model through every check."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from fuzzops.checks import symptoms
from fuzzops.core.backend import Backend
from fuzzops.core.errors import UsageError
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.core.user_files import UserFile
from fuzzops.execute.server_pool import ServerPool
from fuzzops.models import inputs, interface
from fuzzops.models.blame import Blame, blame
from fuzzops.models.engines import ModelVariant
from fuzzops.models.executor import Inference, ModelExecutor, RunRecord, RunSpec, explain
from fuzzops.models.results import CheckCounts, CheckName, Examination, Latency, ModelFailure
from fuzzops.models.saved import SavedModel
from fuzzops.models.service import Tensors, pack
from fuzzops.models.tolerance import Comparison, Movements, NoiseTolerance, identical

_WARM_UP_RUNS = 2
"""An engine plans its memory and picks its kernels in the first runs at a shape."""

Expected = dict[int, Tensors]
Listener = Callable[[Examination | CheckCounts], None]
"""Hears of the examination as it begins, and of each check as it ends."""


@dataclass(frozen=True)
class Request:
    model: SavedModel
    seed: int
    samples: int
    hints: inputs.Hints
    given: Sequence[Path]
    """Files of inputs, to be used in place of generated ones."""
    threads: Sequence[int]
    predictors: int
    repeats: int
    timeout: float
    out: Path
    env: str = ""
    imports: tuple[UserFile, ...] = ()


def _outputs(inferences: Sequence[Inference]) -> Expected:
    """Of each sample's first run."""
    return {sample: result for sample, result, _ in reversed(inferences) if not isinstance(result, Fault)}


def _kind(result: Tensors | Fault) -> str:
    return result.kind if isinstance(result, Fault) else "wrong"


class _ModelChecker:
    def __init__(
        self, request: Request, executor: ModelExecutor, report: Examination, listener: Listener
    ) -> None:
        self._request, self._executor, self._report, self._listener = request, executor, report, listener
        self._plain: Expected = {}
        self._tolerance = NoiseTolerance(report.interface, Movements(executor, self._plain).of)
        self._needed_passes: Sequence[str] = ()

    def _comparisons(
        self, check: CheckName, record: RunRecord, expected: Expected
    ) -> Iterator[tuple[Inference, Comparison]]:
        is_rerun = check == "determinism"
        if record.load_fault:
            title = f"loading {explain(record.load_fault)}"
            yield Inference(min(expected, default=0), record.load_fault), Comparison("failed", title)
        for inference in record.inferences:
            if not isinstance(inference.result, Fault):
                yield (
                    inference,
                    self._tolerance.judge(
                        inference.sample, expected[inference.sample], inference.result, is_rerun
                    ),
                )
            elif symptoms.ran_out_of_memory(inference.result):
                yield inference, Comparison("inconclusive", "memory ran out")
            else:
                yield inference, Comparison("failed", explain(inference.result))

    def _saved(self, sample: int) -> Path:
        feed = self._executor.feeds[sample]
        digest = hashlib.sha256(b"".join(pack(feed).values())).hexdigest()[:8]
        name = re.sub(r"\W", "_", self._request.model.files[0].stem)
        inputs.save(feed, path := self._request.out / f"{name}-{digest}.npz")
        return path

    def _failure(
        self, check: CheckName, spec: RunSpec, expected: Expected, inference: Inference, title: str
    ) -> ModelFailure:
        def fails(record: RunRecord) -> bool:
            return any(
                comparison.status == "failed" and _kind(repeated.result) == _kind(inference.result)
                for repeated, comparison in self._comparisons(check, record, expected)
            )

        # A failure may need what came before it, such as another shape in a cache.
        alone = replace(spec, order=[inference.sample] * (1 if check == "optimisation" else 2))
        if expected and fails(self._executor.run(alone)):
            spec = alone
        found = (
            blame(self._executor, spec, fails, self._needed_passes) if check == "optimisation" else Blame()
        )
        is_crash = isinstance(inference.result, Fault) and symptoms.is_crash(inference.result)
        files = tuple(map(self._saved, dict.fromkeys(spec.order)))
        return ModelFailure(check, spec.variant.name, "crash" if is_crash else "wrong", title, files, found)

    def _check(self, check: CheckName, expected: Expected, *runs: tuple[RunSpec, RunRecord]) -> bool:
        """Whether no run failed. The first that did stands for them all."""
        counts, failure = CheckCounts(check, runs[0][0].variant.name), None
        for spec, record in runs:
            for inference, comparison in self._comparisons(check, record, expected):
                counts.statuses[comparison.status] += 1
                counts.difference = max(counts.difference, comparison.difference)
                if not isinstance(inference.result, Fault):
                    counts.identical += identical(expected[inference.sample], inference.result)
                if comparison.status == "inconclusive":
                    counts.inconclusive_reasons[comparison.reason] += 1
                elif comparison.status == "failed" and not failure:
                    title = comparison.reason
                    if spec.threads > 1:
                        title = f"with {spec.threads} threads, {title}"
                    failure = self._failure(check, spec, expected, inference, title)
        self._report.checks.append(counts)
        if failure:
            self._report.failures.append(failure)
        self._listener(counts)
        return not failure

    def _ran(self, spec: RunSpec) -> tuple[RunSpec, RunRecord]:
        return spec, self._executor.run(spec)

    def _baseline(self) -> bool:
        """Runs the plain variant, which decides which samples are valid. False if that crashes."""
        spec, record = self._ran(RunSpec(self._executor.model.engine.plain, range(len(self._executor.feeds))))
        if record.load_fault and record.load_fault.kind == "exception":
            raise self._executor.unreadable(record.load_fault)
        if any(fault.kind != "exception" for fault in record.faults):
            lost = replace(record, inferences=record.inferences[-1:])
            reached = spec.order[: max(len(record.inferences), 1)]
            return self._check("survival", {}, (replace(spec, order=reached), lost))
        self._plain |= sorted(_outputs(record.inferences).items())
        self._needed_passes = record.passes
        for inference in record.inferences:
            if isinstance(inference.result, Fault):
                self._report.rejected[inference.sample] = explain(inference.result)
        if not self._plain:
            shapes = ", ".join(f"{name}{shape}" for name, shape in self._report.shapes[0].items())
            raise UsageError(
                f"{self._executor.model} accepts none of the inputs. "
                f"For {shapes} it {self._report.rejected[0]}\n"
                "Say what it takes with --shape and --range, or give real inputs with --input."
            )
        return True

    def _check_against_itself(self, variant: ModelVariant, own: Expected) -> bool:
        """Compares a variant with itself. False if it cannot even repeat a run."""
        order, predictors = sorted(own), self._request.predictors
        # The way back brings each sample after another shape, and the turn repeats one at once.
        if not self._check("determinism", own, self._ran(RunSpec(variant, order[::-1] + order))):
            return False
        if predictors > 1:
            specs = (
                RunSpec(variant, order, predictors=predictors),
                RunSpec(variant, order, processes=predictors),
            )
            self._check("concurrency", own, *map(self._ran, specs))
        timed = [order[0]] * (_WARM_UP_RUNS + self._request.repeats)
        runs = [self._ran(RunSpec(variant, timed, threads)) for threads in self._request.threads]
        self._check("threads", own, *runs)
        self._report.timed = order[0]
        for spec, record in runs:
            if not record.faults:
                seconds = tuple(inference.seconds for inference in record.inferences[_WARM_UP_RUNS:])
                self._report.latencies.append(Latency(variant.name, spec.threads, seconds))
        return True

    def examine(self) -> None:
        engine = self._executor.model.engine
        if not (self._baseline() and self._check_against_itself(engine.plain, self._plain)):
            return
        for variant in engine.optimised:
            spec, record = self._ran(RunSpec(variant, list(self._plain)))
            self._check("optimisation", self._plain, (spec, record))
            if not record.faults:
                self._check_against_itself(variant, _outputs(record.inferences))


def examine(request: Request, listener: Listener) -> Examination:
    began = time.monotonic()
    # The server imports the runner, so that its many forks need not.
    backend = Backend(imports=(*request.imports, UserFile(request.model.engine.runner)))
    with closing(ServerPool(backends=[backend])) as server_pool:
        live_target = server_pool.live_target(Target(request.model.engine.framework, env=request.env))
        executor = ModelExecutor(request.model, live_target, request.timeout)
        described = interface.read(**executor.describe())
        inputs.check_dtypes(described)
        executor.feeds = [inputs.load(path, described) for path in request.given] or inputs.generate(
            described, request.hints, request.seed, request.samples
        )
        shapes = [{name: list(values.shape) for name, values in feed.items()} for feed in executor.feeds]
        report = Examination(request.model, live_target.version, request.seed, described, shapes)
        listener(report)
        _ModelChecker(request, executor, report, listener).examine()
    report.seconds = time.monotonic() - began
    return report
