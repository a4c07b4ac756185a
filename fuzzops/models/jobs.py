"""Runs jobs on a saved model, each in a fresh worker, so that no run leaves its mark on another."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fuzzops.checks import symptoms
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.outcome import Fault
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Worker
from fuzzops.models.engines import Variant
from fuzzops.models.saved import SavedModel
from fuzzops.models.service import Job, Nudge, Tensors, pack, unpack

_READING_SECONDS = 120


@dataclass(frozen=True)
class Plan:
    variant: Variant
    order: Sequence[int]
    """The inputs to run in turn, by number."""
    threads: int = 1
    predictors: int = 1
    """In one process. Each starts at another place in `order`."""
    processes: int = 1
    without: Sequence[str] = ()
    nudge: Nudge | None = None


class Answer(NamedTuple):
    sample: int
    result: Tensors | Fault
    seconds: float = 0.0


@dataclass
class Transcript:
    answers: list[Answer] = field(default_factory=list)
    """They end with the run that lost its worker, if one did."""
    unloaded: Fault | None = None
    """Why the model did not load."""
    passes: Sequence[str] = ()

    @property
    def faults(self) -> list[Fault]:
        results = (self.unloaded, *(answer.result for answer in self.answers))
        return [result for result in results if isinstance(result, Fault)]


def explain(fault: Fault) -> str:
    if fault.kind == "hang":
        return "hangs"
    if fault.kind == "death":
        return f"dies of {fault.text} {symptoms.last_words(fault)}".strip()
    # Paddle puts a stack trace first, and ONNX Runtime a place in its sources.
    message = fault.text.rpartition("Error Message Summary:")[2]
    message = re.sub(r"(?s)In user code:.*?\n\n    (?=\w+Error)|/\S+\.(cc|h):\d+ \S.*?\) ", "", message)
    return f"raises {symptoms.headline(message)}"


class _ModelWorker(Worker):
    def begin(self, job: Job) -> None:
        self._start("service", "fuzzops.models.service:serve")
        self.tell(job)

    def tell(self, message: object) -> None:
        assert self._channel
        # If the worker is dead already, `hear` learns how it ended.
        with suppress(OSError):
            self._channel.send(message)

    def log(self) -> str:
        return self._file("log").read_text(errors="replace")

    def hear(self, timeout: float) -> Any:
        try:
            message = self._receive(timeout)
        except EOFError:
            return self._death("forward")
        except TimeoutError:
            return Fault("hang", "forward")
        return _raised(message)


def _raised(message: Any) -> Any:
    return Fault("exception", "forward", message) if isinstance(message, str) else message


def _rotated(order: Sequence[int], by: int) -> list[int]:
    return [*order[by % len(order) :], *order[: by % len(order)]]


class Bench:
    def __init__(self, model: SavedModel, live_target: LiveTarget, timeout: float) -> None:
        """`timeout` is for loading the model once, or running it once."""
        self.model, self._live_target, self._timeout = model, live_target, timeout
        self.feeds: list[Tensors] = []
        self._fork = True
        files = [str(file.absolute()) for file in model.files]
        self._job = Job(model.engine.runner, files, str(live_target.folder))

    def _start_worker(self, job: Job, cleanup: ExitStack) -> _ModelWorker:
        worker = _ModelWorker(self._live_target, lambda: False, self._fork)
        cleanup.callback(worker.stop)
        worker.begin(job)
        return worker

    def describe(self) -> dict[str, Any]:
        seconds = max(self._timeout, _READING_SECONDS)
        with ExitStack() as cleanup:
            answer: dict[str, Any] | Fault = self._start_worker(self._job, cleanup).hear(seconds)
        if not isinstance(answer, Fault):
            return answer
        if answer.kind == "hang":
            raise FuzzopsError(f"{self.model} was not read within {seconds} s. Raise --timeout.")
        raise self.unreadable(answer)

    def unreadable(self, fault: Fault) -> UsageError:
        framework = f"{self._live_target.framework} {self._live_target.version}"
        return UsageError(
            f"{self.model} cannot be loaded by {framework}: {explain(fault).removeprefix('raises ')}"
        )

    def _attempt(self, plan: Plan) -> Transcript:
        feeds = {index: pack(self.feeds[index]) for index in set(plan.order)}
        job = replace(
            self._job,
            options=plan.variant.options,
            threads=plan.threads,
            without=plan.without,
            feeds=feeds,
            nudge=plan.nudge,
        )
        transcript = Transcript()
        with ExitStack() as cleanup:
            workers = []
            for process in range(plan.processes):
                orders = [_rotated(plan.order, process + predictor) for predictor in range(plan.predictors)]
                worker = self._start_worker(replace(job, orders=orders), cleanup)
                transcript.unloaded = worker.hear(self._timeout)
                ran = re.findall(self.model.engine.pass_in_log, worker.log())
                transcript.passes = list(dict.fromkeys(ran))
                if transcript.unloaded:
                    return transcript
                workers.append((worker, orders[0]))
            for worker, _ in workers:
                worker.tell("start")
            for turn in range(len(plan.order) * plan.predictors):
                for worker, order in workers:
                    heard = worker.hear(self._timeout * plan.predictors * plan.processes)
                    if isinstance(heard, Fault):
                        transcript.answers.append(Answer(order[turn // plan.predictors], heard))
                        return transcript
                    index, result, seconds = heard
                    result = _raised(result) if isinstance(result, str) else unpack(result)
                    transcript.answers.append(Answer(index, result, seconds))
        return transcript

    def run(self, plan: Plan) -> Transcript:
        transcript = self._attempt(plan)
        if self._fork and any(fault.kind == "hang" for fault in transcript.faults):
            # A fork lacks the threads that its framework started on import, and may wait for them.
            self._fork = False
            return self.run(plan)
        for fault in transcript.faults:
            if fault.text == "SIGKILL" or (fault.kind == "death" and symptoms.ran_out_of_memory(fault)):
                raise FuzzopsError(
                    f"{self.model} was killed, as for lack of memory. Try a smaller --shape or --predictors."
                )
        return transcript
