from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.core.callees import Callees
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool

_KERNELS = """
def checked(x):
    if x.size == 2:
        raise ValueError("two")
    if x.size == 3:
        os.abort()
    return x

class Sign:
    def dropped(self, x):
        import statistics
        return np.abs(x) * statistics.mean([one for one in (1, 1)])

@kernel(like="abs")
def magnitude(x):
    return Sign().dropped(checked(x))
"""

_WITH_BACKWARD = """
import torch
import fuzzops

def slope(x):
    return torch.cos(x)

class Sine(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.sin(x)

    @staticmethod
    def backward(ctx, upstream):
        return upstream * slope(*ctx.saved_tensors)

@fuzzops.kernel(like="sin")
def sine(x):
    return Sine.apply(x)
"""


@pytest.fixture(scope="module")
def kernel(module_project):
    module_project.kernels(_KERNELS)
    with closing(ServerPool()) as server_pool:
        (started,) = server_pool.named(Target.parse(str(module_project.folder / "mine.py")))
        with closing(Executor([started], ["forward"])) as executor:
            yield executor, started.target


def test_a_kernel_calls_its_own_functions_and_no_library_s(kernel, call):
    executor, target = kernel
    functions = {"mine.py:magnitude", "mine.py:checked", "mine.py:Sign.dropped"}
    assert executor.callees(call("abs", x=[-1.0]), target) == Callees(forward_functions=frozenset(functions))
    assert executor.outcome(call("abs", x=[-1.0]), target).callees is None


def test_a_call_that_raises_gives_what_it_called_until_then(kernel, call):
    executor, target = kernel
    callees = executor.callees(call("abs", x=[1.0, 2.0]), target)
    assert callees.forward_functions == {"mine.py:magnitude", "mine.py:checked"}


def test_a_call_that_kills_its_worker_gives_nothing_and_the_next_has_a_new_one(kernel, call):
    executor, target = kernel
    assert executor.callees(call("abs", x=[1.0, 2.0, 3.0]), target) is None
    assert executor.callees(call("abs", x=[1.0]), target)
    assert executor.examine(call("abs", x=[-1.0]), target).verdict.status == "passed"


def test_a_kernel_s_backward_is_kept_apart(project, call):
    project.write("sine.py", _WITH_BACKWARD)
    with closing(ServerPool()) as server_pool:
        (started,) = server_pool.named(Target.parse(f"{project.folder / 'sine.py'}:cpu"))
        with closing(Executor([started], ["forward"])) as executor:
            callees = executor.callees(call("sin", upstream=(1.0,), x=[1.0]), started.target)
    assert (callees.forward, callees.backward) == ({"sin"}, {"cos", "mul"})
    assert callees.forward_functions == {"sine.py:sine", "sine.py:Sine.forward"}
    assert callees.backward_functions == {"sine.py:Sine.backward", "sine.py:slope"}


def test_a_framework_without_a_tracer_gives_nothing(live_target, call):
    started = live_target("numpy")
    with closing(Executor([started], ["forward"])) as executor:
        assert executor.callees(call("abs", x=[1.0]), started.target) is None


@pytest.mark.parametrize(
    ("name", "inner", "inner_backward", "view"),
    [
        ("torch", "_log_softmax", "_log_softmax_backward_data", "transpose"),
        ("paddle", "cross_entropy_with_softmax", "cross_entropy_with_softmax_grad", "transpose"),
    ],
)
def test_a_framework_s_inner_operators_are_seen(live_target, call, name, inner, inner_backward, view):
    started = live_target(name)
    with closing(Executor([started], ["forward"])) as executor:
        loss = call("cross_entropy", upstream=(1.0,), x=np.ones((2, 3)), target=[0, 2])
        callees = executor.callees(loss, started.target)
        assert inner in callees.forward - callees.backward
        assert inner_backward in callees.backward - callees.forward
        assert not callees.forward & {"to", "empty", "cast", "full"}
        assert not callees.forward_functions | callees.backward_functions

        sine = call("sin", x=[1.0, 2.0])
        for probe in ("", "in-place", "out=", "determinism"):
            assert executor.callees(replace(sine, probe=probe), started.target) == Callees(frozenset({"sin"}))

        only_a_view = call("transpose", x=np.ones((2, 3)), dim0=0, dim1=1)
        assert view in executor.callees(only_a_view, started.target).forward
