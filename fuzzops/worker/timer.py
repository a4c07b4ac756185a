"""The inside of a worker that times one call. It is sent a case, and then numbers of calls to make."""

import gc
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters.program import Program
from fuzzops.core.case import Case
from fuzzops.core.errors import described
from fuzzops.core.outcome import Fault
from fuzzops.worker import rlimits
from fuzzops.worker.channel import Channel
from fuzzops.worker.framework import Framework
from fuzzops.worker.run_case import CaseRun
from fuzzops.worker.run_compiled import CompiledRun
from fuzzops.worker.transfer import Transfer

# The first call may compile. Further ones go on until they take long enough to be measured.
WARM_UP_CALLS, _WARM_UP_SECONDS = 2, 0.05
# So few launches that they all fit into a GPU's queue.
_QUEUED_CALLS = 16
# The GPU is kept busy for twice as long as the calls took, but queueing them never takes more than this.
_MOST_BUSY_SECONDS = 0.02


class Round(NamedTuple):
    """A number of calls that were timed together, in seconds for each call."""

    wall: float
    device: float | None
    host: float | None
    """On a GPU: what it takes to queue the call."""
    calibration: float
    """For a fixed piece of work, which tells how fast the machine is just now."""


def _calibration() -> float:
    began, values = time.perf_counter(), np.ones(4096)
    for _ in range(64):
        values = np.sqrt(values + sum(range(100)))
    return time.perf_counter() - began


class Timer:
    def __init__(self, framework: Framework, case: Case, program: Program | None) -> None:
        given = Transfer(framework), case, False, lambda _: None
        self._framework = framework
        self._call: Callable[[], Any] = (
            CompiledRun(*given, program) if program else CaseRun(*given)
        ).repeatable()

    def _queued(self, count: int) -> tuple[float, Any]:
        call, results, began = self._call, None, time.perf_counter()
        for _ in range(count):
            results = call()
        return time.perf_counter() - began, results

    def _seconds(self, count: int) -> float:
        began = time.perf_counter()
        self._framework.wait(self._queued(count)[1])
        return (time.perf_counter() - began) / count

    def warm_up(self) -> float:
        """Returns the seconds of a call."""
        self._seconds(WARM_UP_CALLS - 1)
        count = 1
        while (seconds := self._seconds(count)) * count < _WARM_UP_SECONDS / 2:
            count *= 2
        return seconds

    def _on_gpu(self, count: int, wall: float) -> tuple[float | None, float]:
        """The GPU is kept busy while the calls are queued, so that the events hold no wait for the host."""
        framework, adapter = self._framework, self._framework.adapter
        if adapter.occupy:
            framework.evaluate(adapter.occupy, seconds=min(2 * wall * count, _MOST_BUSY_SECONDS))
        start = framework.evaluate(adapter.event or "None")
        host, results = self._queued(count)
        stop = framework.evaluate(adapter.event or "None")
        framework.wait(results)
        return start.elapsed_time(stop) / 1e3 / count if adapter.event else None, host / count

    def time_round(self, count: int) -> Round:
        gc.disable()
        try:
            wall = self._seconds(count)
            is_gpu = self._framework.device.startswith("cuda")
            device, host = self._on_gpu(min(count, _QUEUED_CALLS), wall) if is_gpu else (None, None)
            return Round(wall, device, host, _calibration())
        finally:
            gc.enable()


def serve(framework: Framework, channel: Channel) -> None:
    """An error is answered with a `Fault`."""
    timer = None
    with rlimits.roomy():
        while True:
            request = channel.receive()
            try:
                if timer and isinstance(request, int):
                    channel.send(timer.time_round(request))
                    continue
                timer = None
                timer = Timer(framework, *request)
                channel.send(timer.warm_up())
            except Exception as error:
                channel.send(Fault("exception", "forward", described(error)))
