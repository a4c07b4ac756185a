"""The inside of a worker that takes one task on a saved model.

An engine's runner is a module with these functions:

- `describe(files)` gives the keywords of `interface.read`.
- `load(files, threads, without, **options)` gives a predictor that skips the passes `without`.
- `clone(predictor)` gives one for another thread.
- `run(predictor, feed)` gives the outputs by name.
- `rewrite(files, folder, change)` saves the model with `change` applied to each weight, and gives its files.
"""

import io
import queue
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.errors import described
from fuzzops.core.outcome import Fault
from fuzzops.reference import noise
from fuzzops.worker.channel import Channel

Tensors = dict[str, Array]

_MOST_SETTINGS = 8
"""A stored tensor with no more elements may hold exponents, bounds or the scales of a resize."""


def pack(tensors: Tensors) -> dict[str, bytes]:
    """NumPy's pickles do not load in its older versions, and its own format does."""
    packed = {}
    for name, values in tensors.items():
        np.save(buffer := io.BytesIO(), values, allow_pickle=False)
        packed[name] = buffer.getvalue()
    return packed


def unpack(packed: Mapping[str, bytes]) -> Tensors:
    return {name: np.load(io.BytesIO(data), allow_pickle=False) for name, data in packed.items()}


@dataclass(frozen=True)
class Nudge:
    """Moves each input and weight up or down by `size` of itself. `-size` moves each the other way."""

    size: float
    seed: int


@dataclass(frozen=True)
class ModelTask:
    runner: str
    files: Sequence[str]
    folder: str
    """For scratch files. It is deleted with the server."""
    options: Mapping[str, object] | None = None
    """None to describe the model instead of running it."""
    threads: int = 1
    without: Sequence[str] = ()
    feeds: Mapping[int, Mapping[str, bytes]] = field(default_factory=dict)
    orders: Sequence[Sequence[int]] = ()
    """For each predictor, the feeds that it runs in turn. Several predictors get a thread each."""
    nudge: Nudge | None = None


def _raised(error: Exception) -> Fault:
    return Fault("exception", "forward", described(error))


def _infer(runner: Any, predictor: Any, index: int, feed: Tensors) -> tuple[int, Any, float]:
    began = time.perf_counter()
    try:
        outputs = runner.run(predictor, feed)
    except Exception as error:
        return index, _raised(error), 0.0
    seconds = time.perf_counter() - began
    return index, pack(outputs), seconds


def _load(runner: Any, task: ModelTask, feeds: dict[int, Tensors]) -> list[Any]:
    with tempfile.TemporaryDirectory(dir=task.folder) as folder:
        files = task.files
        if nudge := task.nudge:
            random = np.random.default_rng(nudge.seed)

            def nudged(values: Array) -> Array:
                return noise.nudged_fractions(values, nudge.size, random)

            for feed in feeds.values():
                feed |= {name: nudged(values) for name, values in feed.items()}
            files = runner.rewrite(
                files, folder, lambda weight: nudged(weight) if weight.size > _MOST_SETTINGS else weight
            )
        first = runner.load(files, task.threads, task.without, **(task.options or {}))
        return [first, *(runner.clone(first) for _ in task.orders[1:])]


def serve(channel: Channel) -> None:
    """Sends a `Fault`, or the description, or None once loaded. The runs start at the next message."""
    task: ModelTask = channel.receive()
    np.seterr(all="ignore")
    feeds = {index: unpack(feed) for index, feed in task.feeds.items()}
    try:
        runner = import_module(task.runner)
        if task.options is None:
            channel.send(runner.describe(task.files))
            return
        predictors = _load(runner, task, feeds)
    except Exception as error:
        channel.send(_raised(error))
        return
    channel.send(None)
    channel.receive()
    if len(predictors) == 1:
        for index in task.orders[0]:
            channel.send(_infer(runner, predictors[0], index, feeds[index]))
        return
    inferences: queue.SimpleQueue[object] = queue.SimpleQueue()
    together = threading.Barrier(len(predictors))

    def work(predictor: Any, order: Sequence[int]) -> None:
        for index in order:
            together.wait()
            inferences.put(_infer(runner, predictor, index, feeds[index]))

    for pair in zip(predictors, task.orders, strict=True):
        threading.Thread(target=work, args=pair, daemon=True).start()
    for _ in range(sum(map(len, task.orders))):
        channel.send(inferences.get())
