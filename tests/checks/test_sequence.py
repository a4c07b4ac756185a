"""The `sequence` check, on kernels that are right in each call by itself."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS, PROBE_CHECKS
from fuzzops.core import catalogue, probes
from fuzzops.core.other_call import other_call
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool

SQUARES = """
import torch
import fuzzops

square = fuzzops.kernel(like="square", dtypes="float32", max_size=8)
kept = {}

def with_backward(save, gradient):
    class Square(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            save(ctx, x.detach().clone())
            return x * x

        @staticmethod
        @torch.autograd.function.once_differentiable
        def backward(ctx, g):
            return gradient(ctx, g)

    return square(lambda x: Square.apply(x))

def save(ctx, x):
    ctx.x, kept["x"], kept["shape"] = x, x, x.shape

right = with_backward(save, lambda ctx, g: 2 * ctx.x * g)
saves_globally = with_backward(save, lambda ctx, g: 2 * kept["x"] * g)
keeps_the_last_shape = with_backward(save, lambda ctx, g: (2 * ctx.x * g).view(kept["shape"]))
uses_up_what_it_saved = with_backward(save, lambda ctx, g: ctx.x.mul_(2 * g).clone())
refuses_a_second_backward = with_backward(save, lambda ctx, g: 2 * vars(ctx).pop("x") * g)

@square
def caches_by_address(x):
    if kept.get("address") != x.data_ptr():
        kept.update(address=x.data_ptr(), y=x.detach() ** 2, alive=x)
    return kept["y"].clone()

@square
def caches_by_version(x):
    if kept.get("version") != (x.data_ptr(), x._version):
        kept.update(version=(x.data_ptr(), x._version), z=x.detach() ** 2, held=x)
    return kept["z"].clone()

@square
def has_one_buffer(x):
    return torch.mul(x.detach(), x.detach(), out=kept.setdefault(x.shape, torch.empty(x.shape)))
"""

STALE = """
    last = {}

    @kernel(like="neg", dtypes="float32")
    def stale(x):
        if last.get("x") is not x or os.environ.get("MENDED"):
            last.update(x=x, y=-x)
        return last["y"].copy()
"""

ABORTS = """
    @kernel(like="neg", dtypes="float32", ranks=1)
    def aborts(x):
        return os.abort() if x.size > 4 else -x
"""

IN_PADDLE = """
    import fuzzops

    kept = {}

    @fuzzops.kernel(like="square", framework="paddle")
    def caches_by_address(x):
        return x * x + (kept.setdefault(x.data_ptr(), (x, x.detach().clone()))[1] - x.detach())
"""

PROBES = (probes.REFILL, probes.ANOTHER_CALL, probes.LARGER_CALL, probes.TWO_BACKWARDS)


@pytest.fixture(scope="module")
def kernels(module_project):
    module_project.write("squares.py", SQUARES)
    with closing(ServerPool()) as pool:
        yield {
            one.target.kernel: one
            for one in pool.named(Target.parse(str(module_project.folder / "squares.py")))
        }


@pytest.mark.parametrize(
    ("name", "symptoms"),
    [
        ("right", {}),
        ("caches_by_version", {}),
        ("refuses_a_second_backward", {}),
        ("caches_by_address", {probes.REFILL: "gives a wrong result after a refill"}),
        ("has_one_buffer", {probes.ANOTHER_CALL: "gives a wrong result after another call"}),
        (
            "saves_globally",
            {
                probes.ANOTHER_CALL: "gives a wrong gradient after another call",
                probes.LARGER_CALL: "raises RuntimeError",
            },
        ),
        ("keeps_the_last_shape", {probes.LARGER_CALL: "raises RuntimeError"}),
        ("uses_up_what_it_saved", {probes.TWO_BACKWARDS: "gives a wrong gradient in a second backward"}),
    ],
)
def test_each_kernel_fails_only_in_the_sequence_that_shows_its_bug(kernels, call, name, symptoms):
    plain, kernel = call("square", x=[[1, 2, 3], [4, 5, 6]], upstream=(1, 2)), kernels[name]
    with closing(Executor([kernel], CHECKS)) as executor:
        results = executor.examine_all(
            {kernel.target: [replace(plain, probe=probe) for probe in ("", *PROBES)]}
        )
    failed = [result for result in results if result.verdict.status != "passed"]
    assert {result.case.probe: result.failure.symptom.partition(":")[0] for result in failed} == symptoms
    assert all(result.failure.check == probes.SEQUENCE for result in failed)


@pytest.mark.parametrize("probe", probes.LARGER)
def test_no_larger_call_is_made_beyond_what_the_kernel_takes(kernels, call, probe):
    short, long = (call("square", x=np.ones(length), probe=probe) for length in (4, 5))
    assert list(map(kernels["right"].adapter.gap, (short, long))) == [None, "axes longer than 8"]


def test_a_larger_call_keeps_the_indices_and_the_lengths_that_an_argument_states(call):
    norm = call(
        "layer_norm", x=np.ones((2, 3)), normalized_shape=(3,), weight=np.ones(3), probe=probes.LARGER_CALL
    )
    assert [tensor.shape for tensor in other_call(norm).tensors.values()] == [(4, 3), (3,)]
    select = call("index_select", x=[1, 2, 4], dim=0, index=[2, 0], probe=probes.LARGER_CALL)
    assert [t.values.tolist() for t in other_call(select).tensors.values()] == [[2, 1, 0.5] * 2, [2, 0]]


def test_a_framework_gets_no_sequences(live_target):
    adapter = live_target("numpy").adapter
    assert not any(PROBE_CHECKS[probes.SEQUENCE].probes(op, [adapter]) for op in catalogue.ops())


def test_a_stale_result_is_found_and_reproduced(project):
    project.kernels(STALE)
    (finding,) = project.fuzz("--target mine.py", cases=200)["findings"]
    assert (finding["title"], finding["evidence"]) == ("neg gives a wrong result after a refill", "confirmed")
    assert project.reproduce(finding).returncode == 1
    project.variables["MENDED"] = "1"
    assert project.reproduce(finding).returncode == 0


def test_a_crash_in_the_other_call_is_the_finding_of_that_call(project):
    project.kernels(ABORTS)
    (finding,) = project.fuzz("--target mine.py --check sequence", cases=60)["findings"]
    assert (finding["check"], finding["elements"]) == ("forward", 5)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["saves_globally", "keeps_the_last_shape", "uses_up_what_it_saved"])
def test_a_bug_in_what_is_saved_is_one_finding_with_a_reproducer(project, name):
    project.write("squares.py", SQUARES)
    (finding,) = project.fuzz(f"--target squares.py::{name}")["findings"]
    assert (finding["check"], finding["evidence"]) == (probes.SEQUENCE, "confirmed")
    project.write("squares.py", SQUARES, f"{name} = right")
    assert project.reproduce(finding).returncode == 0


@pytest.mark.slow
def test_a_paddle_kernel_has_its_refill_and_its_second_backward(project, call):
    project.write("mine.py", IN_PADDLE)
    plain = call("square", x=[1, 2, 3], upstream=(1, 2))
    with closing(ServerPool()) as pool:
        (kernel,) = pool.named(Target.parse(str(project.folder / "mine.py")))
        with closing(Executor([kernel], CHECKS)) as executor:
            results = [executor.examine(replace(plain, probe=probe), kernel.target) for probe in PROBES]
    assert [result.verdict.status for result in results] == ["failed", "passed", "passed", "passed"]
    assert all(result.outcome.other.gradients for result in results)
