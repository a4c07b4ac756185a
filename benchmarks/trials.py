"""Runs of the fuzzer on a torch with replaced kernels.

Importing torch takes longer than most trials, so a server is lent to one run after another. Each run still
has its own job and its own workers.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import psutil

from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.core.target import Target
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Event
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Summary
from fuzzops.execute import server_pool
from fuzzops.reference.expectation import is_valid
from fuzzops.replay.replay import Replayer
from fuzzops.shrink.values import generic

TORCH = Target("torch")
# Some of torch's own bugs read stray memory, and so pass now and then.
_STOCK_REPLAYS = 3


def cpu_seconds() -> float:
    """Of this process and all below it. Those of a worker that has ended are its server's children's."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def planting(**variables: str) -> AbstractContextManager[object]:
    """The servers that are launched within it run `sitecustomize.py` with these variables."""
    path = os.pathsep.join(filter(None, [str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH")]))
    return mock.patch.dict(os.environ, PYTHONPATH=path, **variables)


@contextmanager
def replaced(kernels: str) -> Iterator[server_pool.ServerPool]:
    """A torch server with the bugs or methods that `kernels` names."""
    with closing(server_pool.ServerPool()) as servers:
        with planting(REPLACED_KERNELS=kernels):
            servers.launch([TORCH])
        servers.live_target(TORCH)
        yield servers


def fuzz(servers: server_pool.ServerPool, settings: Settings, enough: Callable[[Event], bool]) -> Summary:
    """What `fuzzops run` does. `enough` sees every event, and may end the run as Ctrl-C would."""

    def attend(event: Event) -> None:
        if enough(event):
            run.interrupt()

    run = Run(settings, attend, time.monotonic())
    summary = run.execute(servers)
    if summary.failure:
        raise FuzzopsError(f"{', '.join(settings.ops)}: {summary.failure}")
    return summary


def _replays_of(finding: Finding) -> list[Finding]:
    """The finding, and its case with varied values, on which a stray read cannot pass by chance."""
    upstream = (1.0, 2.0, 3.0, 5.0, 7.0) if finding.case.upstream else ()
    varied = replace(generic(finding.case), upstream=upstream)
    has_views = any(tensor.strides for tensor in varied.tensors.values())
    replays = [finding] * _STOCK_REPLAYS
    return [*replays, replace(finding, case=varied)] if has_views and is_valid(varied) else replays


def passes(replayer: Replayer, finding: Finding) -> bool:
    return all(replayer.replay(again).status == "gone" for again in _replays_of(finding))


@contextmanager
def stock_torch() -> Iterator[Callable[[Finding], bool]]:
    """Tells whether a finding's case passes on torch as it was shipped."""
    with closing(Replayer()) as replayer:
        replayer.launch([TORCH])
        yield partial(passes, replayer)
