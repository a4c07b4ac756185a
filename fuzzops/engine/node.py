"""One machine's part of a run: its targets and its jobs."""

import os
import select
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from fuzzops.core import catalogue
from fuzzops.core.finding import Finding
from fuzzops.engine.events import Aborted, Notice, Retired, Up
from fuzzops.engine.job import LAST_GRACE, JobConfig, PriorState
from fuzzops.engine.settings import Settings
from fuzzops.engine.targets import TargetSet
from fuzzops.execute import server_pool, sizing
from fuzzops.execute.child import Child, describe_status
from fuzzops.execute.live_target import LiveTarget
from fuzzops.worker import hardware

# A job that does not end may be at one large case. It has stalled if it was silent for this share of the
# run, within these limits.
_STALL_SHARE = 0.5
_LEAST_STALL_SECONDS, _MOST_STALL_SECONDS = 10.0, 300.0
STALL_GRACE = LAST_GRACE + 0.5
"""Seconds past the deadline until a job can count as stalled. It may have just been waiting for a worker."""
# glibc would give a batch's memory back to the system, and fault it in again for the next.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(4 << 20)}
# Collecting would only slow the imports. The job turns it on when they are done.
_JOB_PROGRAM = "import gc; gc.disable(); from fuzzops.engine.job_process import main; main()"


def has_stalled(silence: float, run_seconds: float, overtime: float) -> bool:
    longest = min(max(run_seconds * _STALL_SHARE, _LEAST_STALL_SECONDS), _MOST_STALL_SECONDS)
    return overtime >= STALL_GRACE and silence > longest


class _JobProcess(Child):
    def __init__(self, folder: Path, number: int) -> None:
        super().__init__(
            lambda descriptor: [sys.executable, "-P", "-c", _JOB_PROGRAM, str(descriptor)],
            # Hypothesis would otherwise leave its caches in the user's working directory.
            {**_KEEP_MEMORY, **os.environ, "HYPOTHESIS_STORAGE_DIRECTORY": str(folder)},
            folder / f"job-{number}.log",
        )
        self.last_message_time = time.monotonic()

    def failure(self) -> Aborted | None:
        status = self.wait()
        reason = f"a job ended with {describe_status(status)}. {self.last_words()}"
        return Aborted(reason.strip(), status == -signal.SIGKILL) if status else None


class Node:
    def __init__(
        self,
        settings: Settings,
        deadline: float,
        prior: Callable[[], PriorState],
        interrupted: Callable[[], bool],
        servers: server_pool.ServerPool | None = None,
    ) -> None:
        """`servers` that are given stay up afterwards."""
        self._settings, self._deadline, self._prior = settings, deadline, prior
        self._began = time.monotonic()
        self._pending: list[object] = []
        self._target_set = TargetSet(settings, lambda text: self._pending.append(Notice(text)), interrupted)
        self._stack = ExitStack()
        self._servers = servers or self._stack.enter_context(
            closing(server_pool.ServerPool(interrupted, settings.backends))
        )
        self._stack.callback(self._target_set.close)
        self._jobs: list[_JobProcess] = []
        self._count = self._retired = 0

    def _wanted_jobs(self, live_targets: Sequence[LiveTarget]) -> int:
        settings = self._settings
        count = settings.jobs or sizing.usual_jobs(hardware.cores(), hardware.memory_limit(), live_targets)
        count = min(count, settings.most_jobs or count)
        return min(count, settings.max_cases or count)

    def _keep_jobs(self, count: int, folder: Path) -> None:
        while len(self._jobs) > count:
            self._jobs.pop().close()
        for number in range(len(self._jobs), count):
            self._jobs.append(self._stack.enter_context(closing(_JobProcess(folder, number))))
        self._count = count

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def _admit(self) -> list[LiveTarget]:
        """The targets that have come up since the last call."""
        target_set, before = self._target_set, list(self._target_set.starting)
        live_targets = target_set.admit(self._servers)
        self._settings = replace(self._settings, ops=target_set.ops)
        if target_set.starting != before:
            subjects = [live_target for live_target in target_set.live_targets if not live_target.is_baseline]
            self._pending.append(
                Up(
                    target_set.ops,
                    catalogue.sources(target_set.ops),
                    {subject.target: subject.version for subject in subjects},
                    {
                        live_target.target: live_target.version
                        for live_target in target_set.live_targets
                        if live_target.is_baseline
                    },
                    {
                        live_target.target: target_set.scope(live_target)
                        for live_target in live_targets
                        if not live_target.is_baseline
                    },
                    {subject.target: subject.hardware for subject in subjects},
                    tuple(target_set.starting),
                )
            )
        return live_targets

    def _warn_of_idle_gpus(self, live_targets: Sequence[LiveTarget]) -> None:
        for live_target in live_targets:
            if live_target.is_spread and (gpus := len(live_target.gpus)) > self._count:
                text = f"{live_target.target} uses {self._count} of {gpus} GPUs. Each needs one of --jobs."
                self._pending.append(Notice(text))

    def _take_pending(self) -> Iterator[object]:
        while self._pending:
            yield self._pending.pop(0)

    def start(self) -> Iterator[object]:
        """Gives what `poll` does. Raises if the run cannot start."""
        self._servers.launch(self._target_set.starting)
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="fuzzops-")))
        # Jobs start while the frameworks import, before they have reported their GPUs.
        self._keep_jobs(self._wanted_jobs(()), folder)
        # The corpus is read while the frameworks import, unless their files decide the ops.
        prior = self._prior() if self._settings.ops else None
        try:
            live_targets = self._admit()
            self._keep_jobs(count := self._wanted_jobs(live_targets), folder)
            self._warn_of_idle_gpus(live_targets)
        finally:
            yield from self._take_pending()
        prior = prior or self._prior()
        for number, job in enumerate(self._jobs):
            part = self._settings.part(number, count).with_cases_of(number, count)
            job.send(catalogue.sources(part.all_ops))
            job.send(JobConfig(part, number, count, live_targets, prior, self._deadline))
        if not self._target_set.starting:
            self._broadcast(None)

    def _broadcast(self, message: object) -> None:
        for job in self._jobs:
            job.send(message)

    def add_known(self, finding: Finding) -> None:
        self._broadcast(finding)

    def end(self) -> None:
        """Ahead of the deadline."""
        self._deadline = min(self._deadline, time.monotonic())
        self._broadcast(self._deadline)

    def _stalls(self) -> Iterator[Aborted]:
        now = time.monotonic()
        for job in self._jobs:
            if has_stalled(silence := now - job.last_message_time, now - self._began, now - self._deadline):
                yield Aborted(f"a job stalled: nothing was heard of it in the last {silence:.0f} s")

    def _retirement(self, retired: Retired) -> Notice | Aborted:
        self._retired += 1
        if self._retired == self._count:
            return Aborted(retired.reason)
        return Notice(
            f"{retired.reason.removesuffix('.')}. Its job has ended, and so has the search of its ops."
        )

    def poll(self, timeout: float) -> Iterator[object]:
        """The events of the jobs, notices, and `Up`. Waits for at most `timeout` if there are none."""
        if self._target_set.starting:
            try:
                live_targets = self._admit()
            finally:
                yield from self._take_pending()
            for live_target in live_targets:
                self._broadcast(live_target)
            if not self._target_set.starting:
                self._broadcast(None)
        for job in select.select(self._jobs, [], [], timeout)[0]:
            job.last_message_time = time.monotonic()
            try:
                while job.channel.poll(0):
                    # None is a heartbeat.
                    if (message := job.channel.receive()) is None:
                        continue
                    yield self._retirement(message) if isinstance(message, Retired) else message
            except EOFError:
                self._jobs.remove(job)
                if failure := job.failure():
                    yield failure
        yield from self._stalls()

    def close(self) -> None:
        self._stack.close()
