"""Every result that has a derivative gets an upstream gradient."""

from contextlib import closing

import numpy as np
import pytest

from fuzzops import catalogue
from fuzzops.corpus import case_format
from fuzzops.corpus.fields import Damaged
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.generation import Generator
from fuzzops.engine.seeding import Seeder
from fuzzops.finding import CHECKS
from fuzzops.oracles.expectation import Expectation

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


def test_a_kernel_needs_the_gradient_of_every_result(project):
    project.write("mine.py", KERNELS)
    findings = project.fuzz("--target mine.py --check forward --check gradient", cases=200)["findings"]
    by_kernel = {finding["target"].partition("::")[2]: finding for finding in findings}
    assert all("gives a wrong gradient for x" in finding["title"] for finding in findings)
    seeded = {
        name: project.entry(found)["case"]["calls"][0].get("seeded") for name, found in by_kernel.items()
    }
    assert seeded.pop("first_detached")[0] == 0
    assert seeded == {"second_detached": [1], "second_zeroed": [1], "swapped": None}
    # The run has seen each reproducer fail.
    project.variables["MENDED"] = "1"
    assert project.reproduce(by_kernel["second_detached"]).returncode == 0


@pytest.mark.parametrize(
    ("op", "several"),
    [("unbind", True), ("meshgrid", True), ("batch_norm", False), ("eigh", False), ("topk", False)],
)
def test_only_results_with_a_derivative_are_seeded(op, several):
    cases = Generator(catalogue.ops()[op], ["float32"], np.random.default_rng(0), 1).cases(12, fills=2)
    assert any(case.seeds_later_results for case in cases) == several


@pytest.mark.parametrize("name", ["torch", "paddle"])
def test_each_result_has_its_own_upstream_gradient(station, call, name):
    real = station(name)
    first = call("unbind", x=np.ones((3, 1)), upstream=(1, 2, 3, 5, 7))
    with closing(Examiner([real], CHECKS)) as examiner:
        results = [examiner.examine(case, real.target) for case in (first, Seeder().seeded(first))]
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
