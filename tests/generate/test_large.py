from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue
from fuzzops.core.probes import HUGE, LONG
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.generate import large
from fuzzops.generate.cases import Generator
from fuzzops.generate.source import Allowance
from fuzzops.reference.expectation import is_valid

MATRIX = [[1, 2, 3], [4, 5, 7]]


@pytest.mark.parametrize("op", ["add", "sum", "cat", "tril"])
def test_a_case_grows_to_millions_of_elements(op):
    rng = np.random.default_rng(0)
    cases = Generator(catalogue.ops()[op], ["int32"], rng, 0).cases(9, fills=1)
    grown = next(filter(None, (large.millions(case, rng, False) for case in cases)))
    assert 2**20 <= max(tensor.size for tensor in grown.tensors.values()) <= 2**23


@pytest.mark.slow
def test_a_bug_that_needs_millions_of_elements_is_found_only_with_them(project):
    project.plant("blocks")
    options = "--target planted --op neg --dtype int32 --check forward"
    assert project.fuzz(options, cases=200)["findings"] == []
    report = project.fuzz(f"{options} --size large", cases=200)
    (finding,) = report["findings"]
    assert report["targets"][0]["large"]["millions"] > 0
    assert 2**19 < finding["elements"] < 2**20 and "131072+ elements" in finding["title"]
    assert project.reproduce(finding).returncode == 1


@pytest.mark.parametrize(
    ("op", "args", "alike"),
    [
        ("add", {"other": [1, 2, 3]}, True),
        ("softmax", {"dim": 1}, True),
        ("amax", {"dim": 1}, True),
        ("softmax", {"dim": 0}, False),
        ("cumsum", {"dim": 0}, False),
        ("triu", {"diagonal": -60}, False),
        ("triu", {"diagonal": -(2**30)}, False),
        ("batch_norm", {"running_mean": None, "running_var": None, "training": True}, False),
    ],
)
def test_only_an_op_that_treats_each_row_by_itself_goes_past_2_31(call, op, args, alike):
    case = call(op, x=MATRIX, **args)
    assert (is_valid(case), is_valid(replace(case, probe=HUGE))) == (True, alike)


@pytest.mark.slow
def test_torch_is_right_past_2_31_elements(live_target, call):
    torch, case = live_target("torch"), call("neg", of="int8", x=np.arange(200).reshape(2, 100), probe=HUGE)
    if not large.has_room(case, torch):
        pytest.skip("there is too little free memory")
    with closing(Executor([torch], CHECKS)) as executor:
        (result,) = executor.examine_all({torch.target: [case]})
    assert result.verdict.status == "passed"
    assert result.outcome.other.outputs[0].same_as(result.outcome.outputs[0])


def test_an_op_that_sums_gets_long_reductions_too():
    shares = large.SizeShares(Settings(("neg", "sum"), 1, Path()))
    shares.charge("", 1.0)
    assert (shares.sums, shares.next(Allowance(1, 1.0, False, True))) == (["sum"], LONG)


@pytest.mark.parametrize(
    ("has_reached_all", "has_room", "checks", "seconds"),
    [
        (False, True, CHECKS, {"": 60}),
        (True, False, CHECKS, {"": 40, large.MILLIONS: 20}),
        (True, True, ("forward",), {"": 40, large.MILLIONS: 20}),
        (True, True, CHECKS, {"": 40, large.MILLIONS: 10, HUGE: 10}),
    ],
)
def test_the_large_sizes_get_a_third_of_the_time_after_the_first_pass(
    has_reached_all, has_room, checks, seconds
):
    shares, sizes = large.SizeShares(Settings(("neg",), 1, Path(), checks=checks)), []
    for _ in range(60):
        sizes.append(shares.next(Allowance(1, 1.0, has_room, has_reached_all)))
        shares.charge(sizes[-1], 1.0)
    assert {size: sizes.count(size) for size in sizes} == seconds
