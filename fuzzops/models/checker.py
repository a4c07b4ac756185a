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
from fuzzops.models import inputs, signature
from fuzzops.models.blame import Blame, blame
from fuzzops.models.engines import Variant
from fuzzops.models.jobs import Answer, Bench, Plan, Transcript, explain
from fuzzops.models.results import Examination, Failure, Latency, Tally
from fuzzops.models.saved import SavedModel
from fuzzops.models.service import Tensors, pack
from fuzzops.models.tolerance import NoiseTolerance, Verdict, identical

_WARM_UP = 2

Expected = dict[int, Tensors]
Listener = Callable[[Examination | Tally], None]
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


def _outputs(answers: Sequence[Answer]) -> Expected:
    """Of each sample's first run."""
    return {a.sample: a.result for a in reversed(answers) if not isinstance(a.result, Fault)}


def _kind(result: Tensors | Fault) -> str:
    return result.kind if isinstance(result, Fault) else "wrong"


class _ModelChecker:
    def __init__(self, request: Request, bench: Bench, report: Examination, listener: Listener) -> None:
        self._request, self._bench, self._report, self._listener = request, bench, report, listener
        self._plain: Expected = {}
        self._tolerance = NoiseTolerance(bench, report.signature, self._plain)
        self._needed_passes: Sequence[str] = ()

    def _verdicts(
        self, check: str, transcript: Transcript, expected: Expected
    ) -> Iterator[tuple[Answer, Verdict]]:
        is_rerun = check == "determinism"
        if transcript.unloaded:
            title = f"loading {explain(transcript.unloaded)}"
            yield Answer(min(expected, default=0), transcript.unloaded), Verdict("failed", title)
        for answer in transcript.answers:
            if not isinstance(answer.result, Fault):
                yield (
                    answer,
                    self._tolerance.judge(answer.sample, expected[answer.sample], answer.result, is_rerun),
                )
            elif symptoms.ran_out_of_memory(answer.result):
                yield answer, Verdict("inconclusive", "memory ran out")
            else:
                yield answer, Verdict("failed", explain(answer.result))

    def _saved(self, sample: int) -> Path:
        feed = self._bench.feeds[sample]
        digest = hashlib.sha256(b"".join(pack(feed).values())).hexdigest()[:8]
        name = re.sub(r"\W", "_", self._request.model.files[0].stem)
        inputs.save(feed, path := self._request.out / f"{name}-{digest}.npz")
        return path

    def _failure(self, check: str, plan: Plan, expected: Expected, answer: Answer, title: str) -> Failure:
        def fails(transcript: Transcript) -> bool:
            verdicts = self._verdicts(check, transcript, expected)
            return any(v.status == "failed" and _kind(a.result) == _kind(answer.result) for a, v in verdicts)

        # A failure may need what came before it, such as another shape in a cache.
        alone = replace(plan, order=[answer.sample] * (1 if check == "optimisation" else 2))
        if expected and fails(self._bench.run(alone)):
            plan = alone
        found = blame(self._bench, plan, fails, self._needed_passes) if check == "optimisation" else Blame()
        is_crash = isinstance(answer.result, Fault) and symptoms.is_crash(answer.result)
        files = tuple(map(self._saved, dict.fromkeys(plan.order)))
        return Failure(check, plan.variant.name, "crash" if is_crash else "wrong", title, files, found)

    def _check(self, check: str, expected: Expected, *runs: tuple[Plan, Transcript]) -> bool:
        """Whether no run failed. The first that did stands for them all."""
        tally, failure = Tally(check, runs[0][0].variant.name), None
        for plan, transcript in runs:
            for answer, verdict in self._verdicts(check, transcript, expected):
                tally.statuses[verdict.status] += 1
                tally.difference = max(tally.difference, verdict.difference)
                if not isinstance(answer.result, Fault):
                    tally.identical += identical(expected[answer.sample], answer.result)
                if verdict.status == "inconclusive":
                    tally.doubts[verdict.reason] += 1
                elif verdict.status == "failed" and not failure:
                    title = f"with {plan.threads} threads, " * (plan.threads > 1) + verdict.reason
                    failure = self._failure(check, plan, expected, answer, title)
        self._report.tallies.append(tally)
        self._report.failures += [failure] if failure else []
        self._listener(tally)
        return not failure

    def _ran(self, plan: Plan) -> tuple[Plan, Transcript]:
        return plan, self._bench.run(plan)

    def _baseline(self) -> bool:
        """Runs the plain variant, which decides which samples are valid. False if that crashes."""
        plan, transcript = self._ran(Plan(self._bench.model.engine.plain, range(len(self._bench.feeds))))
        if transcript.unloaded and transcript.unloaded.kind == "exception":
            raise self._bench.unreadable(transcript.unloaded)
        if any(fault.kind != "exception" for fault in transcript.faults):
            lost = replace(transcript, answers=transcript.answers[-1:])
            reached = plan.order[: max(len(transcript.answers), 1)]
            return self._check("survival", {}, (replace(plan, order=reached), lost))
        self._plain |= sorted(_outputs(transcript.answers).items())
        self._needed_passes = transcript.passes
        for answer in transcript.answers:
            if isinstance(answer.result, Fault):
                self._report.rejected[answer.sample] = explain(answer.result)
        if not self._plain:
            shapes = ", ".join(f"{name}{shape}" for name, shape in self._report.shapes[0].items())
            raise UsageError(
                f"{self._bench.model} accepts none of the inputs. "
                f"For {shapes} it {self._report.rejected[0]}\n"
                "Say what it takes with --shape and --range, or give real inputs with --input."
            )
        return True

    def _steadiness(self, variant: Variant, own: Expected) -> bool:
        """Compares a variant with itself. False if it cannot even repeat a run."""
        order, predictors = sorted(own), self._request.predictors
        # The way back brings each sample after another shape, and the turn repeats one at once.
        if not self._check("determinism", own, self._ran(Plan(variant, order[::-1] + order))):
            return False
        if predictors > 1:
            plans = Plan(variant, order, predictors=predictors), Plan(variant, order, processes=predictors)
            self._check("concurrency", own, *map(self._ran, plans))
        timed = [order[0]] * (_WARM_UP + self._request.repeats)
        runs = [self._ran(Plan(variant, timed, threads)) for threads in self._request.threads]
        self._check("threads", own, *runs)
        self._report.timed = order[0]
        for plan, transcript in runs:
            if not transcript.faults:
                seconds = tuple(answer.seconds for answer in transcript.answers[_WARM_UP:])
                self._report.latencies.append(Latency(variant.name, plan.threads, seconds))
        return True

    def examine(self) -> None:
        engine = self._bench.model.engine
        if not (self._baseline() and self._steadiness(engine.plain, self._plain)):
            return
        for variant in engine.optimised:
            plan, transcript = self._ran(Plan(variant, list(self._plain)))
            self._check("optimisation", self._plain, (plan, transcript))
            if not transcript.faults:
                self._steadiness(variant, _outputs(transcript.answers))


def examine(request: Request, listener: Listener) -> Examination:
    began = time.monotonic()
    # The server imports the runner, so that its many forks need not.
    backend = Backend(imports=(*request.imports, UserFile(request.model.engine.runner)))
    with closing(ServerPool(backends=[backend])) as server_pool:
        live_target = server_pool.live_target(Target(request.model.engine.framework, env=request.env))
        bench = Bench(request.model, live_target, request.timeout)
        described = signature.read(**bench.describe())
        inputs.check_dtypes(described)
        bench.feeds = [inputs.load(path, described) for path in request.given] or inputs.generate(
            described, request.hints, request.seed, request.samples
        )
        shapes = [{name: list(values.shape) for name, values in feed.items()} for feed in bench.feeds]
        report = Examination(request.model, live_target.version, request.seed, described, shapes)
        listener(report)
        _ModelChecker(request, bench, report, listener).examine()
    report.seconds = time.monotonic() - began
    return report
