"""The checks `purity`, `determinism`, `variants` and `invalid`, from the command line to the reproducer."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.judge import judge
from fuzzops.checks.registry import CHECKS
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.reference.expectation import Expectation

ABS = "--target planted --op abs --dtype float32"
SOFTMAX = "--target planted --op softmax --dtype float32"


@pytest.mark.parametrize(
    ("bug", "options", "check", "titles"),
    [
        ("overwrite", ABS, "purity", {"abs changes an input, x (negative values)"}),
        ("race", ABS, "determinism", {"abs gives a result that varies"}),
        ("accumulate", ABS, "variants", {"abs gives a wrong result with out="}),
        (
            "dense",
            ABS,
            "variants",
            {
                "abs writes outside its view in place (a strided view)",
                "abs writes outside its view with out= (out= a strided view)",
            },
        ),
        ("wrap", SOFTMAX, "invalid", {"softmax accepts an invalid axis"}),
        ("unchecked", SOFTMAX, "invalid", {"softmax dies of an invalid memory access (invalid axis)"}),
    ],
)
def test_found_reproduced_and_replayed(project, bug, options, check, titles):
    project.plant(bug)
    findings = project.fuzz(options, cases=1000)["findings"]
    assert {finding["check"] for finding in findings} == {check}
    assert titles <= {finding["title"] for finding in findings}
    findings = [finding for finding in findings if finding["title"] in titles]
    assert all(finding["elements"] <= 4 and project.reproduce(finding).returncode for finding in findings)
    assert project("replay", "--strict").returncode == 0
    project.plant()
    assert not any(project.reproduce(finding).returncode for finding in findings)


@pytest.mark.parametrize("check", ["purity", "determinism", "variants", "invalid"])
def test_a_check_alone_judges_nothing_else(project, check):
    project.plant("max")
    report = project.fuzz(f"--target planted --op abs --op softmax --dtype float32 --check {check}")
    assert report["findings"] == []
    assert report["targets"][0]["passed"] > 100


@pytest.mark.parametrize(("bug", "severities"), [("wrap", []), ("unchecked", ["crash"])])
def test_a_leniency_excuses_a_result_but_no_crash(project, bug, severities):
    project.plant(bug)
    project.variables["PLANTED_LENIENCY"] = "1"
    assert [f["severity"] for f in project.fuzz(SOFTMAX)["findings"]] == severities


@pytest.fixture(scope="module")
def torch(live_target):
    with closing(Executor([live_target("torch")], CHECKS)) as executor:
        yield lambda case: executor.examine(case, next(iter(executor.adapters)))


def test_what_may_change_or_vary_is_no_finding(torch, call):
    statistics = call(
        "batch_norm", x=[[1], [3]], running_mean=[0], running_var=[1], training=True, upstream=(1,)
    )
    cases = [replace(statistics, probe=probe) for probe in ("purity", "determinism")]
    cases.append(call("empty", shape=(50,), dtype="float32", probe="determinism"))
    assert [torch(case).verdict.status for case in cases] == ["passed"] * 3


def test_refusing_to_write_to_an_expanded_view_is_right(torch, call):
    expanded = Tensor("float32", np.ones((2, 2), "float32"), strides=(0, 1))
    result = torch(call("add", x=expanded, other=1, probe="in-place"))
    assert (result.verdict.status, result.outcome.fault.stage) == ("passed", "probe")


def test_a_gpu_may_reject_with_an_assert_and_vary_within_the_bound(live_target, call):
    adapter = live_target("torch").adapter

    def status(case, outcome, device):
        return judge(case, outcome, Expectation(case, {}), adapter, CHECKS, device).status

    bad = call("index_select", x=[1], dim=0, index=[1], probe="invalid index")
    assert status(bad, Outcome(fault=Fault("poisoned", "forward", "device-side assert")), "cuda") == "passed"
    total = call("sum", x=[0.1, 0.2], probe="determinism")
    first, second = (Tensor("float32", np.array(value, "float32")) for value in (0.3, 0.29999998))
    varied = Outcome((first,), other=Outcome((second,)))
    assert [status(total, varied, device) for device in ("cpu", "cuda")] == ["failed", "passed"]


def test_the_summary_lists_the_dtypes(project):
    report = project.fuzz("--target torch --op tril --check forward", cases=6000)
    listed = report["targets"][0]["dtypes"]["tril"]
    assert ("float32" in listed["judged"], "uint64" in listed["unsupported"]) == (True, True)
    assert " ".join(listed["unsupported"]) in report["done"].stdout
