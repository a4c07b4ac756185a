import math

import numpy as np
import pytest

from fuzzops.core import catalogue, repetition
from fuzzops.core.probes import LONG
from fuzzops.generate.cases import Generator
from fuzzops.generate.long_reductions import long_case
from fuzzops.reference import long_sums

X = np.random.default_rng(0).random(1021, "float32").astype(float)


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("sum", {}, lambda times: X.sum() * times),
        ("mean", {}, lambda _: X.mean()),
        ("vector_norm", {}, lambda times: math.sqrt(X @ X * times)),
        ("var", {}, lambda _: X.var()),
        ("dot", {"other": X}, lambda times: X @ X * times),
        ("cumsum", {"dim": 0}, lambda times: X.cumsum() + X.sum() * (times - 1)),
        ("softmax", {"dim": 0}, lambda times: np.exp(X) / np.exp(X).sum() / times),
    ],
)
def test_a_lost_twentieth_does_not_fit(call, op, args, right):
    case = call(op, x=X, **args)
    (result,) = long_sums.results(case, {})
    np.testing.assert_allclose(result.value, right(repetition.repeats(case)), 1e-5)
    assert np.max(result.radius / result.value) < 0.05


@pytest.mark.parametrize(("lanes", "passes"), [(1, False), (4, True), (16, True)])
def test_a_sum_of_squares_needs_several_partial_sums(call, lanes, passes):
    x = np.random.default_rng(1).standard_normal(1021, "float32")
    (result,) = long_sums.results(case := call("vector_norm", x=x), {})
    # Each lane meets the values in another order, which hardly changes its sum.
    lane = np.tile(x * x, repetition.repeats(case) // lanes)
    norm = math.sqrt(lane.cumsum(out=lane)[-1] * lanes)
    assert (abs(norm - result.value) <= result.radius) == passes


def test_what_cancels_or_has_two_longest_axes_is_not_judged(call):
    assert np.isinf(long_sums.results(call("var", x=[1000.1, 1000.2]), {})[0].radius)
    assert long_sums.results(call("sum", x=[[1, 2], [3, 4]]), {}) == []


@pytest.mark.parametrize("op", ["std", "mv", "cumsum", "layer_norm", "mse_loss"])
def test_a_drawn_case_becomes_long_along_an_axis_that_it_sums(op):
    rng = np.random.default_rng(0)
    drawn = Generator(catalogue.ops()[op], ["float32"], rng, 0).cases(9, fills=1)
    case = long_case(drawn, ["float32"], rng)
    long = repetition.repeated(case, repetition.repeats(case), is_blank=True)
    assert case.probe == LONG and 4e7 < max(tensor.size for tensor in long.tensors.values()) < 5e7


@pytest.mark.slow
def test_a_long_sum_that_loses_terms_is_found_and_a_pairwise_one_is_not(project):
    project.kernels("""
        @kernel(like="dot", dtypes="float32")
        def right(x, other):
            return np.asarray((x * other).sum(-1))

        @kernel(like="dot", dtypes="float32")
        def one_by_one(x, other):
            return np.asarray((x * other).cumsum(-1)[..., -1]) if x.size else right(x, other)
        """)
    report = project.fuzz(f"--target mine.py --check {LONG} --size large", cases=12)
    (finding,) = report["findings"]
    assert "one_by_one" in finding["target"] and finding["elements"] <= 4
    assert project.reproduce(finding).returncode == 1
