"""Every result that has a derivative gets an upstream gradient."""

from contextlib import closing

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue
from fuzzops.core.documents import Damaged
from fuzzops.corpus import case_format
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.generate.seeding import Seeder
from fuzzops.reference.expectation import Expectation

KERNELS = """
import os
import numpy as np, torch
from hypothesis import strategies as st
import fuzzops
from fuzzops import strategies as fs

def vectors(dtype):
    return st.fixed_dictionaries({"x": fs.operands(dtype, (2,))})

def traced(x):
    return x * 2, x * 3

def opaque(x):
    return np.asarray(x) * 2, np.asarray(x) * 3

TRACED, OPAQUE = (fuzzops.Op(f.__name__, "custom", vectors, f, dtypes=["float32"]) for f in (traced, opaque))

def detached(y):
    return y if "MENDED" in os.environ else y.detach()

class Swapped(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: (x * 2, x * 3))
    backward = staticmethod(lambda ctx, first, second: second * 2 + first * 3)

@fuzzops.kernel(like=TRACED)
def second_detached(x):
    return x * 2, detached(x * 3)

@fuzzops.kernel(like=TRACED)
def first_detached(x):
    return detached(x * 2), x * 3

@fuzzops.kernel(like=OPAQUE)
def second_zeroed(x):
    return x * 2, x.detach() * 3 + (x - x)

@fuzzops.kernel(like=TRACED)
def swapped(x):
    return Swapped.apply(x)

@fuzzops.kernel(like=TRACED)
def no_backward(x):
    return x.detach() * 2, x.detach() * 3

@fuzzops.kernel(like=OPAQUE)
def right(x):
    return x * 2, x * 3
"""


def wrong_gradients(project, *kernels):
    """By kernel: the finding, and the results that its shrunk case seeds."""
    project.write("mine.py", KERNELS)
    targets = " ".join(f"--target mine.py::{name}" for name in kernels)
    findings = project.fuzz(f"{targets} --check forward --check gradient", cases=120)["findings"]
    assert all("gives a wrong gradient for x" in finding["title"] for finding in findings)
    return {
        finding["target"].partition("::")[2]: (
            finding,
            project.entry(finding)["case"]["calls"][0].get("seeded"),
        )
        for finding in findings
    }


def test_a_detached_result_is_a_wrong_gradient(project):
    found = wrong_gradients(project, "first_detached", "second_detached", "no_backward")
    assert {name: seeded for name, (_, seeded) in found.items()} == {
        "first_detached": [0, 1],
        "second_detached": [1],
    }


@pytest.mark.slow
def test_a_zeroed_or_swapped_gradient_is_wrong_until_it_is_mended(project):
    found = wrong_gradients(project, "second_zeroed", "swapped", "right", "second_detached")
    seeded = {name: places for name, (_, places) in found.items()}
    assert seeded == {"second_zeroed": [1], "swapped": None, "second_detached": [1]}
    assert project.reproduce(found["second_detached"][0]).returncode == 1
    project.variables["MENDED"] = "1"
    assert project.reproduce(found["second_detached"][0]).returncode == 0


@pytest.mark.parametrize(
    ("op", "several"),
    [("unbind", True), ("meshgrid", True), ("batch_norm", False), ("eigh", False), ("topk", False)],
)
def test_only_results_with_a_derivative_are_seeded(op, several):
    cases = Generator(catalogue.ops()[op], ["float32"], np.random.default_rng(0), 1).cases(12, fills=2)
    assert any(case.seeds_later_results for case in cases) == several


@pytest.mark.parametrize("name", ["torch", "paddle"])
def test_each_result_has_its_own_upstream_gradient(live_target, call, name):
    real = live_target(name)
    first = call("unbind", x=np.ones((3, 1)), upstream=(1, 2, 3, 5, 7))
    with closing(Executor([real], CHECKS)) as executor:
        results = [executor.examine(case, real.target) for case in (first, Seeder().seeded(first))]
    assert [result.verdict.status for result in results] == ["passed"] * 2
    assert [result.outcome.gradients["x"].values.ravel().tolist() for result in results] == [
        [1, 0, 0],
        [1, 3, 7],
    ]


def test_an_entry_without_the_field_seeds_the_first_result(call, tmp_path):
    document = case_format.encode(Seeder().seeded(call("unbind", x=[1, 1], upstream=(1, 2))), {})
    (stored,) = document["calls"]

    def gradient():
        return Expectation(case_format.decode(document, tmp_path), {}).gradients["x"].value.tolist()

    assert (gradient(), stored.pop("seeded"), gradient()) == ([1, 2], [0, 1], [1, 0])
    for bad in ([], [1, 0], [-1], [True], ["0"]):
        stored["seeded"] = bad
        with pytest.raises(Damaged, match='"seeded"'):
            gradient()
