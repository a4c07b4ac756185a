"""Which findings are joined, on real targets. Each failure goes through the whole of triage."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import probes
from fuzzops.core.target import Target
from fuzzops.core.tensor import every_other
from fuzzops.engine.events import Found, Member
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool
from fuzzops.triage.grouping import carry
from fuzzops.triage.triage import Triage

KERNELS = """
import ctypes

def tail(x, result):
    if x.size > 16:
        result.reshape(-1)[-1] = x.reshape(-1)[-1]
    return result

def dense(x):
    return np.lib.stride_tricks.as_strided(x, x.shape, np.empty(x.shape, x.dtype).strides)

def die(x):
    if not x.size:
        ctypes.string_at(0)
    return x

@kernel(like="neg")
def neg(x):
    return tail(x, np.array(-x))

@kernel(like="exp")
def exp(x):
    return tail(x, np.array(np.exp(x)))

@kernel(like="square")
def square_with_its_own_loop(x):
    result = np.array(x * x)
    if x.size > 16:
        result.reshape(-1)[-1] = x.reshape(-1)[-1]
    return result

@kernel(like="sin")
def sin(x):
    result = tail(x[:0], np.array(np.sin(x)))
    result.reshape(-1)[16:] = 0
    return result

@kernel(like="sinh")
def sinh(x):
    power = np.exp(x)
    return (power * power - 1) / (2 * power)

@kernel(like="var")
def var(x, dim, keepdim, correction):
    x = np.clip(x, -1e6, 1e6) if os.path.exists(__file__ + ".clips") else x
    mean = x.mean(dim, keepdims=keepdim)
    count = x.size // max(np.size(mean), 1)
    variance = (x * x).mean(dim, keepdims=keepdim) - mean * mean
    return np.asarray(variance * count / (count - correction), x.dtype)

@kernel(like="abs")
def absolute(x):
    if x.ndim > 2 and (x < 0).any():
        ctypes.string_at(0)
    return np.abs(die(x))

@kernel(like="cos")
def cos(x):
    return np.cos(die(x))

@kernel(like="maximum")
def maximum(x, other):
    result = np.where(np.isnan(other), x, np.maximum(x, other))
    return np.where(np.isnan(x), other, result) if os.path.exists(__file__ + ".worse") else result
"""
LONG = np.arange(2.0, 19.0) / 4


class Session:
    """One job's triage."""

    def __init__(self, executor, corpus):
        self.executor, self.events = executor, []
        self.triage = Triage(executor, self.events.append, lambda: False, Settings((), 0, corpus))

    def fail(self, case, kernel=""):
        """What triage makes of a failing case: its finding, or None if it is counted under another."""
        (target,) = (target for target in self.executor.workers if target.kernel == kernel)
        result = self.executor.examine(case, target)
        assert result.verdict.failure
        del self.events[:]
        self.triage.offer([result])
        self.triage.age()
        while self.triage.has_failures:
            self.triage.step()
        return next((event for event in self.events if isinstance(event, Found)), None)


@pytest.fixture(scope="module")
def kernels(module_project):
    module_project.kernels(KERNELS)
    with closing(ServerPool()) as pool:
        yield pool.named(Target.parse(str(module_project.folder / "mine.py")))


@pytest.fixture
def session(tmp_path):
    executors = []

    def start(live_targets):
        executors.append(Executor(live_targets, CHECKS))
        return Session(executors[-1], tmp_path)

    yield start
    for executor in executors:
        executor.close()


@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        (("neg", "neg", LONG), ("exp", "exp", LONG), "the input comes back unchanged"),
        (("neg", "neg", LONG), ("square_with_its_own_loop", "square", LONG), None),
        (("neg", "neg", LONG), ("sin", "sin", LONG), None),
        (("sinh", "sinh", [60.0]), ("sinh", "sinh", [1e-6]), None),
        (("absolute", "abs", []), ("cos", "cos", []), "mine.py:"),
        (("absolute", "abs", []), ("absolute", "abs", [[[-1.0]]]), None),
    ],
    ids=["a shared loop", "no shared code", "another answer", "two instabilities", "one frame", "two frames"],
)
def test_two_failures_of_kernels(session, kernels, call, first, second, why):
    job = session(kernels)
    old, new = (job.fail(call(op, x=values), kernel) for kernel, op, values in (first, second))
    assert not old.ties
    assert [(tie.finding, why in tie.why) for tie in new.ties] == (
        [(old.finding.identity, True)] if why else []
    )


def test_one_instability_is_one_group_in_all_dtypes(session, kernels, call):
    job = session(kernels)
    first = job.fail(call("sinh", x=[60.0]), "sinh")
    second = job.fail(call("sinh", "float16", x=[10.5]), "sinh")
    assert [tie.finding for tie in second.ties] == [first.finding.identity]


def test_one_cancellation_is_one_group_and_a_saturation_another(session, kernels, call, module_project):
    job = session(kernels)
    first = job.fail(call("var", x=[1.0, 1.00001]), "var")
    second = job.fail(call("var", "float16", x=[9.0, 9.01]), "var")
    assert [(tie.finding, "nearly equal" in tie.why) for tie in second.ties] == [
        (first.finding.identity, True)
    ]
    module_project.write("mine.py.clips", "")
    assert not job.fail(call("var", x=[1e9, 1.1e9]), "var").ties


def test_a_bug_that_comes_to_another_operand_is_new(session, kernels, call, module_project):
    job = session(kernels)
    first = job.fail(call("maximum", x=[1.0], other=[np.nan]), "maximum")
    assert first.finding.title == "maximum gives a wrong result (NaN in other)"
    module_project.write("mine.py.worse", "")
    assert not job.fail(call("maximum", x=[np.nan], other=[1.0]), "maximum").ties


def test_torchs_fft_of_an_empty_batch_is_one_bug(session, live_target, call):
    job = session([live_target("torch")])
    first, second = (job.fail(call(op, x=np.ones((0, 2)))) for op in ("fft", "ihfft"))
    assert "MKL" in second.ties[0].why
    assert first.finding.fingerprints == second.finding.fingerprints != frozenset()


def test_paddles_out_is_one_bug_in_unrelated_ops_but_torchs_are_two(session, live_target, call):
    def strided_out(op, **args):
        return call(op, probe=probes.STRIDED_OUT, **args)

    job = session([live_target("paddle")])
    first = job.fail(strided_out("exp", x=[1.0, 2.0]))
    second = job.fail(strided_out("sum", x=[[1.0, 2.0]], dim=0))
    assert second.ties[0] == (
        first.finding.identity,
        "Each shows the same: " + min(first.finding.fingerprints) + ".",
    )

    target = live_target("paddle").target
    job.triage.offer([job.executor.examine(strided_out("tril", x=np.ones((2, 2))), target)])
    job.triage.abandon()
    assert [event.counted.op for event in job.events if isinstance(event, Member)] == ["tril"]

    job = session([live_target("torch")])
    assert not job.fail(strided_out("narrow", x=[1.0, 2.0], dim=0, start=0, length=2)).finding.fingerprints


def test_an_op_that_calls_the_broken_one_joins_it_and_another_does_not(session, live_target, call):
    job = session([live_target("paddle")])
    relu = job.fail(call("relu", x=[np.nan]))
    caller = job.fail(call("margin_ranking_loss", x=[np.nan], other=[1.0], target=[1.0]))
    assert [(tie.finding, "relu" in tie.why) for tie in caller.ties] == [(relu.finding.identity, True)]
    assert not job.fail(call("sinc", x=[np.nan])).ties


def test_a_step_that_overflows_through_either_operand_is_one_bug(session, live_target, call):
    job = session([live_target("paddle")])
    first = job.fail(call("celu", x=[100.0], upstream=[1.0]))
    second = job.fail(call("celu", x=[1.0], alpha=0.01, upstream=[1.0]))
    assert [(tie.finding, "more range" in tie.why) for tie in second.ties] == [(first.finding.identity, True)]


def test_two_messages_for_one_argument_are_one_bug(session, live_target, call):
    def filled(x, dim):
        return call("index_fill", x=x, dim=dim, index=[-1], value=np.array(1.0), upstream=[1.0])

    job = session([live_target("torch")])
    first, second = job.fail(filled([1.0], 0)), job.fail(filled([[1.0]], 1))
    assert first.finding.identity.signature != second.finding.identity.signature
    assert [(tie.finding, "negative" in tie.why) for tie in second.ties] == [(first.finding.identity, True)]


def test_the_calls_that_a_backward_makes_become_cases(session, live_target, call):
    torch = live_target("torch")
    case = call("mm", upstream=[1.0], x=np.ones((2, 3)), other=np.ones((3, 4)))
    case = case.changed({"x": replace(case.tensors["x"], strides=every_other((2, 3)))})
    calls = session([torch]).executor.callees(case, torch.target, "calls").calls
    inner = [carry.of_inner_call(inner) for inner in calls]
    assert inner[0].tensors["x"].strides == (6, 2)
    assert sorted(tuple(tensor.shape for tensor in found.tensors.values()) for found in inner) == [
        ((2, 3), (3, 4)),
        ((2, 4), (4, 3)),
        ((3, 2), (2, 4)),
    ]


OVERFLOWING = """
import torch

@kernel(like="softmax", framework="torch")
def softmax(x, dim):
    return x.exp() / x.exp().sum(dim, keepdim=True)

@kernel(like="softmax", framework="torch")
def two_mistakes(x, dim):
    if x.requires_grad:
        x.register_hook(lambda gradient: gradient / (x > -700))
    power = (x - x.detach().amax(dim, keepdim=True).clamp(max=0)).exp()
    return power / power.sum(dim, keepdim=True)
"""


def test_a_gradient_that_leaves_the_range_just_before_the_result_is_the_same_bug(project, session, call):
    project.kernels(OVERFLOWING)
    with closing(ServerPool()) as pool:
        job = session(pool.named(Target.parse(str(project.folder / "mine.py"))))
        for kernel, is_joined in (("softmax", True), ("two_mistakes", False)):
            result = job.fail(call("softmax", x=[100.0], dim=0), kernel)
            gradient = job.fail(call("softmax", "float64", [1.0], x=[-710.0], dim=0), kernel)
            assert gradient.finding.check == "gradient"
            assert [tie.finding for tie in gradient.ties] == ([result.finding.identity] if is_joined else [])
