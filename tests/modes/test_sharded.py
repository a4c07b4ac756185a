"""Sharded tensors: real ranks, with faults planted in them."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import numpy as np
import psutil
import pytest

from fuzzops.adapters import registry
from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.core.backend import Backend
from fuzzops.core.compile_options import Choice, CompileOptions
from fuzzops.core.errors import Unavailable
from fuzzops.core.target import Target
from fuzzops.core.user_files import UserFile
from fuzzops.execute import environments
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool
from fuzzops.runners.ranks import share

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="ranks need Linux")

FAULTS = """
import os, signal
import {0} as framework

def on_rank_one(name, fault):
    real = getattr(framework, name)
    setattr(framework, name, lambda x: fault() if os.environ.get("RANK") == "1" else real(x))

on_rank_one("sin", lambda: (os.write(2, b"Check failed: planted\\n"), os.kill(os.getpid(), signal.SIGFPE)))
on_rank_one("cos", signal.pause)
on_rank_one("tan", lambda: 1 / 0)
"""

WRONG_RULE = """
import torch
from torch.distributed.tensor import DTensor, Partial, Replicate
from torch.distributed.tensor.experimental import register_sharding

DTensor._op_dispatcher.sharding_propagator.op_single_dim_strategy_funcs.pop(torch.ops.aten.relu.default)

@register_sharding(torch.ops.aten.relu.default)
def as_if_linear(x):
    return [([Replicate()], [Replicate()]), ([Partial()], [Partial()])]
"""

WRONG_SIGNATURE = """
import oneflow as flow

def as_if_linear(x, real=flow.relu):
    if x.is_global and x.sbp == (flow.sbp.partial_sum,):
        return real(x.to_local()).to_global(x.placement, x.sbp)
    return real(x)

flow.relu = as_if_linear
"""

OWNER = """
import os, sys
from fuzzops.runners.ranks import Ranks

ranks = Ranks(3, lambda before: None, {fork}, ())
ranks.call(lambda state: os.getpid())
print(*ranks.pids, flush=True)
sys.stdin.read()
"""

MATRIX = np.arange(1.0, 36).reshape(7, 5)


def placed(case, ranks=3, **placements):
    choices = (Choice("placement", how, name) for name, how in placements.items())
    return replace(case, compile_options=CompileOptions(choices=(Choice("ranks", ranks), *choices)))


def needs_oneflow(problem):
    if not os.environ.get("FUZZOPS_REQUIRE_ONEFLOW"):
        pytest.skip(problem)


@contextmanager
def examining(framework, folder):
    (folder / "faults.py").write_text(FAULTS.format(framework))
    target = Target.parse(f"{framework}/sharded")
    with closing(
        ServerPool(backends=[Backend(imports=(UserFile.of_file(str(folder / "faults.py")),))])
    ) as server_pool:
        try:
            live_target = server_pool.live_target(target)
        except Unavailable as error:
            if framework == "oneflow":
                needs_oneflow(str(error))
            raise
        with closing(Executor([live_target], CHECKS)) as executor:
            yield lambda case: executor.examine(case, target)


@pytest.fixture(scope="module", params=["torch", "oneflow"])
def framework(request):
    return request.param


@pytest.fixture(scope="module")
def examine(framework, tmp_path_factory):
    with examining(framework, tmp_path_factory.mktemp(framework)) as examine:
        yield examine


def ranks_now():
    """A rank is the child of a worker, which is the child of a server."""
    living = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    servers = [process for process in living if "faults.py" in " ".join(process.cmdline())]
    return [rank for server in servers for worker in server.children() for rank in worker.children()]


def all_end(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + 20
    while any(map(runs, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(runs, processes))


def started(examine, call):
    assert examine(placed(call("neg", x=MATRIX), x="split 0")).verdict.status == "passed"
    return ranks_now()


def test_uneven_splits_partial_sums_slices_and_new_tensors(examine, call):
    upstream = (1.0, -2.0, 3.0)
    cases = [
        placed(call("matmul", x=MATRIX, other=MATRIX.T, upstream=upstream), x="split 1", other="split 0"),
        placed(call("mul", x=MATRIX, other=MATRIX[0], upstream=upstream), x="partial"),
        placed(
            call("slice", x=MATRIX, start=(1, 0), stop=(7, 5), step=(2, 3), upstream=upstream), x="split 0"
        ),
        placed(call("getitem", x=MATRIX, key=((None, None, 3), 1)), x="split -1"),
        placed(call("empty", shape=(7, 5), dtype="float32", requires_grad=True)),
        placed(call("full", shape=(4, 5), fill_value=3, dtype="int32")),
    ]
    results = list(map(examine, cases))
    assert [result.verdict.status for result in results] == ["passed"] * len(cases)
    assert all(result.outcome.gradients for result in results[:3])
    assert results[4].outcome.outputs[0].shape == (7, 5)


def test_ranks_listen_on_loopback_alone_and_rest_when_idle(examine, call):
    ranks = started(examine, call)
    assert len(ranks) == 3
    for rank in ranks:
        listening = {
            connection.laddr.ip
            for connection in rank.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        is_apart = os.readlink(f"/proc/{rank.pid}/ns/net") != os.readlink("/proc/self/ns/net")
        assert is_apart or listening == {"127.0.0.1"}
    before = sum(sum(rank.cpu_times()[:2]) for rank in ranks)
    time.sleep(1)
    assert sum(sum(rank.cpu_times()[:2]) for rank in ranks) - before < 0.1


def test_a_dead_rank_is_a_crash_with_its_own_signal_and_words(examine, call):
    ranks = started(examine, call)
    result = examine(placed(call("sin", x=MATRIX), x="split 0"))
    assert result.failure.symptom == "dies with SIGFPE: Check failed: planted"
    assert all_end(ranks)


@pytest.mark.parametrize("framework", ["torch"], indirect=True)
class TestWithCheapRanks:
    def test_an_op_without_a_rule_is_unsupported(self, examine, call):
        result = examine(placed(call("unique", x=MATRIX, dim=0), x="split 1"))
        assert result.verdict.status == "unsupported"

    def test_a_long_search_for_a_rule_is_no_hang(self, examine, call):
        one = np.ones((1, 1, 1, 1))
        case = call("scaled_dot_product_attention", x=one, key=one, value=one, attn_bias=one)
        assert examine(placed(case, attn_bias="split 0")).verdict.reason.endswith("would take minutes")

    def test_an_exception_on_one_rank_leaves_later_cases_right(self, examine, call):
        ranks = started(examine, call)
        result = examine(placed(call("tan", x=MATRIX), x="split 0"))
        assert result.failure.symptom == "raises ZeroDivisionError: division by zero"
        assert all_end(ranks)
        assert examine(placed(call("sum", x=MATRIX), x="split 0")).verdict.status == "passed"

    @pytest.mark.slow
    def test_a_deadlock_is_a_hang(self, examine, call):
        ranks = started(examine, call)
        assert examine(placed(call("cos", x=MATRIX), x="split 0")).failure.symptom == symptoms.HANG
        assert all_end(ranks) and not ranks_now()


@pytest.mark.parametrize("fork", [True, False])
@pytest.mark.parametrize("killed", [True, False])
def test_ranks_end_with_their_owner_even_if_they_are_stuck(fork, killed):
    command = [sys.executable, "-c", OWNER.format(fork=fork)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        ranks = [psutil.Process(int(pid)) for pid in owner.stdout.readline().split()]
        for rank in ranks:
            rank.suspend()
        if killed:
            owner.send_signal(signal.SIGKILL)
    assert len(ranks) == 3 and all_end(ranks)


def test_each_element_of_a_partial_sum_is_on_one_rank():
    for shape in ((), (0, 2), (7, 5)):
        assert np.array_equal(sum(share(shape, rank, 3).astype(int) for rank in range(3)), np.ones(shape))


@pytest.mark.parametrize(
    ("x", "other", "placement", "reason"),
    [
        ([1, 2, 3], 2, "split 1", "lacks the axis"),
        ([1, 2], 2, "split 0", "every rank a part"),
        ([-0.0], 2, "partial", "sign of a zero"),
        ([1], [np.inf], "partial", "finite factors"),
        ([1], [0], "partial", "finite factors"),
    ],
)
def test_a_placement_that_does_not_suit_is_left_out(call, x, other, placement, reason):
    gap = registry.adapter("oneflow").in_mode("sharded").program_gap
    assert reason in gap(placed(call("div", x=x, other=other), x=placement))
    assert gap(placed(call("div", x=x, other=other))) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "plant"), [("torch", WRONG_RULE), ("oneflow", WRONG_SIGNATURE)], ids=["torch", "oneflow"]
)
def test_a_wrong_rule_is_found_and_shrunk(project, name, plant):
    if not (python := environments.interpreter(name, "")):
        needs_oneflow("OneFlow has no environment")
    project.write("plant.py", plant)
    options = "--op sum --op relu --dtype float32 --check forward --nodes 3-4 --import plant.py"
    report = project.fuzz(f"--target {name}/sharded {options} --option ranks=2", cases=100)
    (finding,) = (
        finding for finding in report["findings"] if (finding["op"], finding["nodes"]) == ("sum+relu", 2)
    )
    done = project.reproduce(finding, python)
    assert done.returncode == 1 and "expected" in done.stdout.lower()
