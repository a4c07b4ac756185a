"""The checks of derivatives, batching and metadata, on kernels whose plain call and gradient are right."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import probes
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool

KERNELS = """
import os
import torch
import fuzzops
from torch.autograd.function import once_differentiable

sigmoid = fuzzops.kernel(like="sigmoid", dtypes="float32")

def slope(x):
    return torch.sigmoid(x) * torch.sigmoid(-x)

def in_its_place(x, axis):
    return torch.sigmoid(x), axis

def function(gradient=slope, tangent=slope, batched=in_its_place, wrap=lambda f: f):
    class Sigmoid(torch.autograd.Function):
        forward = staticmethod(lambda x: torch.sigmoid(x))
        backward = staticmethod(wrap(lambda ctx, g: g * gradient(*ctx.saved_tensors)))
        jvp = staticmethod(lambda ctx, v: v * tangent(*ctx.saved_tensors))
        vmap = staticmethod(lambda info, axes, x: batched(x, *axes))

        @staticmethod
        def setup_context(ctx, inputs, output):
            ctx.save_for_backward(*inputs)
            ctx.save_for_forward(*inputs)

    return lambda x: Sigmoid.apply(x)

right = sigmoid(function())
refuses = sigmoid(function(wrap=once_differentiable))
wrong_tangent = sigmoid(function(tangent=lambda x: slope(x) * 1.01))
half_detached = sigmoid(function(lambda x: torch.sigmoid(x) * torch.sigmoid(-x).detach()))
nan_at_zero = sigmoid(function(lambda x: slope((x * x).sqrt())))
nan_in_the_tail = sigmoid(function(lambda x: 0.5 / (1 + torch.cosh(x))))
forgets_the_axis = sigmoid(function(batched=lambda x, axis: (torch.sigmoid(x), 0)))
first_sample_only = sigmoid(
    function(batched=lambda x, axis: (torch.sigmoid(x).narrow(axis, 0, 1).expand_as(x), axis))
)

buffers = {}

class Opaque(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.sigmoid(x, out=buffers.setdefault(x.shape, torch.empty_like(x))).clone()

    @staticmethod
    def backward(ctx, g):
        return torch.as_tensor(g.detach().numpy() * slope(*ctx.saved_tensors).detach().numpy())

opaque = sigmoid(lambda x: Opaque.apply(x))

def library_op(name, fake):
    schema = "(Tensor x) -> Tensor"
    op = torch.library.custom_op(f"planted::{name}", torch.sigmoid, mutates_args=(), schema=schema)
    op.register_fake(fake)
    return fuzzops.kernel(like="sigmoid", dtypes="float32", backward=False)(op)

right_fake = library_op("right", torch.empty_like)
contiguous_fake = library_op("contiguous", lambda x: x.new_empty(x.shape))
double_fake = library_op("double", lambda x: torch.empty_like(x, dtype=torch.float64))
"""

OVER_REVERSE = probes.FORWARD_OVER_REVERSE
BATCHES = ("vmap", "vmap x:1")
PROBES = (probes.FORWARD_AD, probes.SECOND_DERIVATIVE, OVER_REVERSE, *BATCHES)
SECOND = dict.fromkeys((probes.SECOND_DERIVATIVE, OVER_REVERSE), "gives a wrong second derivative")
ON_FAKES = "metadata on fake tensors"


@pytest.fixture(scope="module")
def kernels(module_project):
    module_project.write("sigmoids.py", KERNELS)
    with closing(ServerPool()) as pool:
        found = pool.named(Target.parse(str(module_project.folder / "sigmoids.py")))
        yield {one.target.kernel: one for one in found}


def examined(live_target, cases):
    with closing(Executor([live_target], CHECKS)) as executor:
        return executor.examine_all({live_target.target: cases})


def symptoms(results):
    return {result.case.probe: result.failure.symptom for result in results if result.verdict.failure}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right", {}),
        ("opaque", {}),
        ("wrong_tangent", {probes.FORWARD_AD: "gives a wrong tangent"}),
        ("half_detached", SECOND),
        ("nan_at_zero", SECOND),
        ("nan_in_the_tail", SECOND),
        ("forgets_the_axis", {"vmap x:1": "gives a wrong result under vmap"}),
        ("first_sample_only", dict.fromkeys(BATCHES, "gives a wrong result under vmap")),
        ("refuses", {}),
    ],
)
def test_each_kernel_fails_only_where_its_bug_shows(kernels, call, name, expected):
    plain = call("sigmoid", x=[[0.75, 0, -100], [-1.5, 2, 0.25]], upstream=(1, 2))
    # The last one would show what a transform has left in the kernel's state.
    results = examined(kernels[name], [replace(plain, probe=probe) for probe in (*PROBES, "")])
    assert symptoms(results) == expected
    assert [result.verdict.status for result in results if not result.case.probe] == ["passed"]


@pytest.mark.parametrize(("name", "status"), [("right", "passed"), ("refuses", "unsupported")])
def test_a_kernel_that_is_once_differentiable_may_refuse(kernels, call, name, status):
    case = call("sigmoid", x=[0.75, -1.5], upstream=(1, 2), probe=probes.SECOND_DERIVATIVE)
    with closing(Executor([kernels[name]], [probes.SECOND_DERIVATIVE])) as executor:
        assert executor.examine(case, kernels[name].target).verdict.status == status


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right_fake", {}),
        ("contiguous_fake", {ON_FAKES: "gives other strides on fake tensors"}),
        ("double_fake", {ON_FAKES: "gives another dtype on fake tensors"}),
    ],
)
def test_a_fake_kernel_is_held_to_the_real_result(kernels, call, name, expected):
    case = call("sigmoid", x=np.ones((2, 3)), probe=ON_FAKES)
    transposed = case.changed({"x": replace(case.tensors["x"], strides=(1, 2))})
    assert symptoms(examined(kernels[name], [transposed])) == expected


@pytest.mark.parametrize(
    ("target", "forms"),
    [
        ("torch", (*PROBES, probes.FORWARD_OVER_FORWARD, ON_FAKES, "metadata on meta tensors")),
        ("jax", (*PROBES, probes.FORWARD_OVER_FORWARD)),
        ("paddle", (probes.SECOND_DERIVATIVE,)),
        ("paddle/static", ("metadata by inference",)),
    ],
)
def test_a_framework_passes_each_form_that_it_has(live_target, call, target, forms):
    plain, live = call("mul", x=[[0.75, 0], [-1.5, 2]], other=[3, -0.5], upstream=(1, 2)), live_target(target)
    with closing(
        Executor([live], [check for check in CHECKS if check not in ("forward", "gradient")])
    ) as executor:
        results = executor.examine_all({live.target: [replace(plain, probe=probe) for probe in forms]})
    assert [result.verdict.status for result in results] == ["passed"] * len(forms)


def test_no_second_derivative_is_demanded_where_only_the_direction_avoids_a_kink(live_target, call):
    """Equal columns move together, so the rank stays 1. In any other direction the norm has a kink."""
    twice = {"ord": "nuc", "upstream": (1,), "probe": probes.FORWARD_OVER_FORWARD}
    cases = [call("matrix_norm", x=[[2, 2, 2, last], [1, 1, 1, 1]], **twice) for last in (2, -3)]
    with closing(Executor([live := live_target("torch")], [probes.SECOND_DERIVATIVE])) as executor:
        results = executor.examine_all({live.target: cases})
    assert [result.verdict.status for result in results] == ["inconclusive", "passed"]


def test_paddle_still_takes_gradients_after_it_has_refused_a_second_one(live_target, call):
    refused = call("relu6", x=[1, 2], upstream=(1,), probe=probes.SECOND_DERIVATIVE)
    first, second = examined(live_target("paddle"), [refused, call("relu6", x=[1, 3], upstream=(1,))])
    assert "any grad op" in first.outcome.fault.text
    assert second.outcome.gradients["x"].values.tolist() == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("wrong_tangent", "forward-ad"),
        ("half_detached", "second-derivative"),
        ("nan_at_zero", "second-derivative"),
        ("first_sample_only", "vmap"),
        ("contiguous_fake", "metadata"),
    ],
)
def test_a_bug_is_one_group_with_a_reproducer(project, name, check):
    project.write("sigmoids.py", KERNELS)
    report = project.fuzz(f"--target sigmoids.py::{name} --check {check}", cases=300)
    assert len(report["groups"]) == 1
    finding = report["findings"][0]
    assert (finding["check"], finding["evidence"]) == (check, "confirmed")
    assert project.reproduce(finding).returncode == 1
    project.write("sigmoids.py", KERNELS, f"{name} = {'right_fake' if check == 'metadata' else 'right'}")
    assert project.reproduce(finding).returncode == 0
