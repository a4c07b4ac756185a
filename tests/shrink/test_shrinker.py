import numpy as np
import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import PASSED, Failure, Verdict
from fuzzops.core import catalogue, dtypes
from fuzzops.core.features import features
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.generate.cases import Generator
from fuzzops.shrink.shrinker import Shrinker, without

FAILED = Verdict("failed", Failure("forward", "fails", Fault("exception", "forward")))
# Each needs one of two things: running statistics or training, say, or a 2-d or a 3-d grid.
EITHER_OR = {
    "affine_grid",
    "batch_norm",
    "batch_norm_relu",
    "clamp",
    "cross_entropy",
    "index_put",
    "interpolate",
    "scatter_nd_add",
}


def shrunk(case, fails):
    def run(case):
        return Result(case, Target("any"), Outcome(), FAILED if fails(case) else PASSED)

    shrinker = Shrinker(run(case), run, lambda: False)
    assert shrinker.shrink()
    return shrinker.best.case


@pytest.mark.parametrize("op", catalogue.ops())
def test_an_op_that_always_fails_shrinks_to_one_trigger(op):
    cases = Generator(catalogue.ops()[op], dtypes.ALL, np.random.default_rng(1), 0.5).cases(9, fills=1)
    smallest = [shrunk(case, lambda _: True) for case in cases]
    assert max(case.elements for case in smallest) <= (12 if op == "affine_grid" else 8)
    triggers = {frozenset(name for name in features(case) if "rank" not in name) for case in smallest}
    assert len(triggers) <= (2 if op in EITHER_OR else 1), triggers


@pytest.mark.parametrize(("op", "args"), [("reshape", {"shape": (8, 125)}), ("split", {"size": (300, 700)})])
def test_sizes_follow_a_length_that_the_bug_needs(call, op, args):
    case = shrunk(call(op, x=np.ones(1000), **args), lambda case: case.elements > 64)
    assert case.elements == 65


def test_a_0d_operand_that_is_broadcast_is_no_trigger(call):
    case = call("masked_fill", x=np.array(1.0), mask=[True] * 20, value=np.array(2.0))
    assert "a 0-d tensor" not in features(shrunk(case, lambda case: case.tensors["mask"].size > 9))


def test_shrinking_does_not_slide_into_another_bug(call):
    def fails(case):
        values = case.tensors["x"].values
        return (values == 0).any() or values.size > 4

    case = shrunk(call("abs", x=np.arange(1, 30)), fails)
    assert case.tensors["x"].values.tolist() == [1] * 5


def test_a_trigger_is_taken_away_and_the_rest_is_kept(call):
    case = call("tril", "float16", x=[[np.nan, 0], [-5, 1]], diagonal=1)
    variants = without(case, frozenset({"NaN", "diagonal", "half precision"}))
    assert [features(case) - features(variant) for variant in variants] == [
        {"NaN"},
        {"diagonal"},
        {"half precision"},
    ]
