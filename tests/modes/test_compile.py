"""torch.compile, and through it what all modes share: packs, base modes and the shrinking of nodes."""

from contextlib import closing
from dataclasses import replace

import pytest

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.execute.executor import Executor
from fuzzops.execute.mode_blame import ELSEWHERE, NOT_EAGER, NOT_REJECTED

WRONG_PASS = """
import torch
import torch._inductor.config

def drop_the_negation(graph):
    for node in graph.nodes:
        if node.target is torch.ops.aten.relu.default and node.args[0].target is torch.ops.aten.neg.default:
            node.args = node.args[0].args

torch._inductor.config.post_grad_custom_post_pass = drop_the_negation
"""


@pytest.fixture(scope="module")
def compiled(live_target):
    started = live_target("torch/compile")
    with closing(Executor([started], CHECKS)) as executor:
        yield lambda *cases: {result.case: result for result in executor.examine_all({started.target: cases})}


def test_one_compilation_serves_many_cases_and_each_gets_its_own_verdict(compiled, call):
    upstream = (1.0, 2.0)
    right = [call("tril", x=[[1, number], [3, 4]], upstream=upstream) for number in (2, 5)]
    right.append(call("amax", x=[[1, 7], [3, 4]], dim=1, upstream=upstream))
    wrong = call("acosh", x=[1e25, 2] * 16, upstream=upstream)
    falls_back = replace(call("equal", x=[1, 2], other=[1, 2]), upstream=upstream)
    no_kernel = call("relu", of="bool", x=[True])
    results = compiled(*right, wrong, falls_back, no_kernel)
    assert [results[case].verdict.status for case in right] == ["passed"] * 3
    assert all(results[case].outcome.gradients and results[case].outcome.pack for case in right)
    assert results[wrong].failure.symptom == "gives a wrong result"
    assert results[falls_back].verdict.reason == "torch.compile would fall back to eager"
    assert results[no_kernel].verdict is NOT_EAGER


def test_one_build_takes_a_series_of_shapes(compiled, call):
    case = call("cumsum", x=[[1, 2, 3], [4, 5, 6]], dim=1)
    case = replace(case, compile_options=CompileOptions(dynamic=(Dimension((("x", 0),), 2),)))
    results = compiled(*(case.with_lengths([length]) for length in (2, 5, 0)))
    assert [result.verdict.status for result in results.values()] == ["passed"] * 3
    assert [result.outcome.outputs[0].shape for result in results.values()] == [(2, 3), (5, 3), (0, 3)]


def test_an_error_of_eager_mode_must_stay_one(compiled, call):
    accepted = call("binary_cross_entropy", x=[0.5], target=[2], probe="invalid range")
    rejected = call("cumsum", x=[1, 2], dim=3, probe="invalid axis")
    lenient = call("binary_cross_entropy_with_logits", x=[0.5], target=[2], probe="invalid call")
    results = compiled(accepted, rejected, lenient)
    assert results[accepted].failure.symptom == "accepts an invalid range"
    assert results[rejected].verdict.status == "passed"
    assert results[lenient].verdict is NOT_REJECTED


@pytest.mark.slow
@pytest.mark.parametrize("transform", ["vjp", "grad"])
def test_a_gradient_is_taken_by_a_transform(compiled, call, transform):
    case = call("mul", x=[1, 2], other=[3, 4], upstream=(1.0, 2.0))
    case = replace(case, compile_options=CompileOptions(choices=(Choice("transform", transform),)))
    result = compiled(case)[case]
    assert result.verdict.status == "passed"
    assert result.outcome.gradients["x"].values.tolist() == [3, 8]


def test_forward_ad_that_a_failed_compilation_has_left_entered_is_closed():
    import torch

    from fuzzops.runners.torch_compile import close_dual_level

    zero, one = torch.zeros(1), torch.ones(1)
    for is_entered in (True, False):
        if is_entered:
            torch._C._enter_dual_level()
        close_dual_level()
        assert torch.func.jvp(torch.sin, (zero,), (one,))[1] == 1


def test_only_a_documented_graph_break_is_a_refusal(call):
    adapter, message = registry.adapter("torch").in_mode("compile"), "Unsupported: Data dependent operator"
    assert adapter.refusal(call("equal", x=[1], other=[1]), message)
    for text in (message, "UnsupportedOperatorException: aten.abs", "FailOnRecompileLimitHit: reached"):
        assert not adapter.refusal(call("abs", x=[1]), text)


def test_what_eager_gets_wrong_too_belongs_to_eager(live_target, call):
    static = live_target("paddle/static")
    with closing(Executor([static], CHECKS)) as executor:
        result = executor.examine(call("log_softmax", x=[1, 100], dim=0), static.target)
    assert result.verdict is ELSEWHERE
    assert str(result.base_result.signature.target) == "paddle"


@pytest.mark.slow
def test_a_wrong_pass_is_found_and_shrunk_to_its_two_nodes(project):
    project.write("wrong_pass.py", WRONG_PASS)
    options = "--op neg --op relu --dtype float32 --check forward --nodes 4 --import wrong_pass.py"
    report = project.fuzz(f"--target torch/compile {options}", cases=24)
    (finding,) = report["findings"]
    assert (finding["op"], finding["nodes"], finding["elements"]) == ("neg+relu", 2, 1)
    assert finding["others"]["torch"].endswith("(right)")
    assert project.reproduce(finding).returncode == 1


# Each of the two ops is right unless the other is in the same program.
NEEDS_COMPANY = """
import torch

with_sine = [None]

def sin(x, real=torch.sin):
    with_sine[0] = getattr(x, "fake_mode", None)
    return real(x)

def cos(x, real=torch.cos):
    return real(x) + 1 if getattr(x, "fake_mode", 0) is with_sine[0] else real(x)

torch.sin, torch.cos = sin, cos
"""


@pytest.mark.slow
def test_a_failure_that_needs_its_pack_is_bisected(project):
    project.write("company.py", NEEDS_COMPANY)
    options = "--op sin --op cos --dtype float32 --check forward --nodes 1 --import company.py"
    (finding,) = project.fuzz(f"--target torch/export --option strict=false {options}", cases=1500)[
        "findings"
    ]
    assert finding["op"] == "sin+cos"
    assert project.reproduce(finding).returncode == 1
