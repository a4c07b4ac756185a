"""Which case a worker that is lost while it runs quickly is pinned on."""

import os
import signal
from contextlib import closing
from types import SimpleNamespace

import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.execute.batches import BatchWorker
from fuzzops.execute.executor import Executor
from fuzzops.worker import main, progress
from fuzzops.worker.framework import Framework


def test_no_place_of_an_answered_batch_is_left_for_the_next(call, tmp_path):
    path, recorded = tmp_path / "progress", []
    channel = SimpleNamespace(send=lambda _: recorded.append(progress.read(path)))
    cases = [call("neg", x=[number]) for number in range(5)]
    main._quickly(Framework("fuzzops.adapters.numpy:ADAPTER"), cases, channel, progress.Progress(path))
    assert recorded[-1] == (0, "forward")


def test_a_death_with_an_overwritten_record_is_still_a_failure(live_target, call):
    worker = BatchWorker(live_target("numpy"), lambda: False, True, lambda *_: None)
    cases = [call("neg", x=[number]) for number in range(3)]
    try:
        worker.submit(cases)
        worker.collect()
        worker._file("progress").write_bytes(b"\xff" * 5)
        os.kill(worker._pid, signal.SIGSEGV)
        worker.submit(cases)
        outcomes = worker.collect()
    finally:
        worker.stop()
    assert [outcome.fault and outcome.fault.text for outcome in outcomes.values()] == ["SIGSEGV", None, None]


@pytest.mark.parametrize(("length", "probe", "is_kept"), [(2, "", True), (3, "invalid shape", False)])
def test_no_program_runs_after_one_that_accepts_an_invalid_call(live_target, call, length, probe, is_kept):
    case = call("tanh_backward", grad_output=[1] * length, output=[0.5, 0.5], probe=probe)
    with closing(Executor([live := live_target("paddle/static")], CHECKS)) as executor:
        assert executor.examine(case, live.target).outcome.outputs
        assert executor.workers[live.target].worker(case.op).is_running == is_kept
