"""Runs a saved model, each time in fresh workers, so that no run affects another."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fuzzops.checks import symptoms
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.outcome import Fault
from fuzzops.execute.fork_fallback import ForkFallback
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Worker
from fuzzops.models.engines import ModelVariant
from fuzzops.models.saved import SavedModel
from fuzzops.models.service import ModelTask, Nudge, Tensors, pack, unpack

_READING_SECONDS = 120
"""A short --timeout is meant for a run, and reading a large model takes longer."""


@dataclass(frozen=True)
class RunSpec:
    """How to load the model, and what to run on it."""

    variant: ModelVariant
    order: Sequence[int]
    """The inputs to run in turn, by number."""
    threads: int = 1
    predictors: int = 1
    """In one process. Each starts at another place in `order`."""
    processes: int = 1
    without: Sequence[str] = ()
    nudge: Nudge | None = None


class Inference(NamedTuple):
    sample: int
    result: Tensors | Fault
    seconds: float = 0.0


@dataclass
class RunRecord:
    """What came of a `RunSpec`."""

    inferences: list[Inference] = field(default_factory=list)
    """They end with the run that lost its worker, if one did."""
    load_fault: Fault | None = None
    """Why the model did not load."""
    passes: Sequence[str] = ()

    @property
    def faults(self) -> list[Fault]:
        results = (self.load_fault, *(answer.result for answer in self.inferences))
        return [result for result in results if isinstance(result, Fault)]


def _error_line(fault: Fault) -> str:
    # Paddle puts a stack trace first, and ONNX Runtime a place in its sources.
    message = fault.text.rpartition("Error Message Summary:")[2]
    message = re.sub(r"(?s)In user code:.*?\n\n    (?=\w+Error)|/\S+\.(cc|h):\d+ \S.*?\) ", "", message)
    return symptoms.headline(message)


def explain(fault: Fault) -> str:
    """As a symptom, but with its numbers and names, since a model's failures are not grouped."""
    if fault.kind == "hang":
        return symptoms.HANG
    if fault.kind == "death":
        return f"dies of {fault.text} {symptoms.last_words(fault)}".strip()
    return f"raises {_error_line(fault)}"


def _rotated(order: Sequence[int], by: int) -> list[int]:
    return [*order[by % len(order) :], *order[: by % len(order)]]


class ModelExecutor:
    def __init__(self, model: SavedModel, live_target: LiveTarget, timeout: float) -> None:
        """`timeout` is for loading the model once, or running it once."""
        self.model, self._live_target, self._timeout = model, live_target, timeout
        self.feeds: list[Tensors] = []
        self._fallback = ForkFallback(may_fork=True, may_lack_threads=True)
        files = [str(file.absolute()) for file in model.files]
        self._task = ModelTask(model.engine.runner, files, str(live_target.folder))

    def _start_worker(self, fork: bool, cleanup: ExitStack) -> Worker:
        worker = Worker(self._live_target, lambda: False, fork)
        cleanup.callback(worker.stop)
        worker.start_service("fuzzops.models.service:serve")
        return worker

    def describe(self) -> dict[str, Any]:
        seconds = max(self._timeout, _READING_SECONDS)
        with ExitStack() as cleanup:
            worker = self._start_worker(self._fallback.forks(str(self.model)), cleanup)
            answer: dict[str, Any] | Fault = worker.request(self._task, seconds)
        if not isinstance(answer, Fault):
            return answer
        if answer.kind == "hang":
            raise FuzzopsError(f"{self.model} was not read within {seconds} s. Raise --timeout.")
        raise self.unreadable(answer)

    def unreadable(self, fault: Fault) -> UsageError:
        framework = f"{self._live_target.framework} {self._live_target.version}"
        cause = _error_line(fault) if fault.kind == "exception" else explain(fault)
        return UsageError(f"{self.model} cannot be loaded by {framework}: {cause}")

    def _attempt(self, spec: RunSpec, fork: bool) -> RunRecord:
        feeds = {index: pack(self.feeds[index]) for index in set(spec.order)}
        task = replace(
            self._task,
            options=spec.variant.options,
            threads=spec.threads,
            without=spec.without,
            feeds=feeds,
            nudge=spec.nudge,
        )
        record = RunRecord()
        with ExitStack() as cleanup:
            workers = []
            for process in range(spec.processes):
                orders = [_rotated(spec.order, process + predictor) for predictor in range(spec.predictors)]
                worker = self._start_worker(fork, cleanup)
                record.load_fault = worker.request(replace(task, orders=orders), self._timeout)
                ran = re.findall(self.model.engine.pass_in_log, worker.log())
                record.passes = list(dict.fromkeys(ran))
                if record.load_fault:
                    return record
                workers.append((worker, orders[0]))
            for worker, _ in workers:
                worker.send("start")
            for turn in range(len(spec.order) * spec.predictors):
                for worker, order in workers:
                    answer = worker.receive(self._timeout * spec.predictors * spec.processes)
                    if isinstance(answer, Fault):
                        record.inferences.append(Inference(order[turn // spec.predictors], answer))
                        return record
                    index, result, seconds = answer
                    result = result if isinstance(result, Fault) else unpack(result)
                    record.inferences.append(Inference(index, result, seconds))
        return record

    def run(self, spec: RunSpec) -> RunRecord:
        subject = str(self.model)
        record = self._attempt(spec, self._fallback.forks(subject))
        if any(fault.kind == "hang" for fault in record.faults):
            # Even if this hang is real, a fork may be to blame for one with other settings.
            record = self._fallback.after_hang(
                subject, record, lambda: self._attempt(spec, fork=False), needs_threads=lambda _: True
            )
        for fault in record.faults:
            if fault.kind == "death" and symptoms.ran_out_of_memory(fault):
                raise FuzzopsError(
                    f"{self.model} was killed, as for lack of memory. Try a smaller --shape or --predictors."
                )
        return record
