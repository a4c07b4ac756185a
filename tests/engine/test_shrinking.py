import numpy as np
import pytest

from fuzzops import catalogue, dtypes
from fuzzops.engine.examiner import Result
from fuzzops.engine.features import features
from fuzzops.engine.generation import Generator
from fuzzops.engine.shrinking import Shrinker, without
from fuzzops.oracles.verdict import PASSED, Failure, Verdict
from fuzzops.outcome import Fault, Outcome
from fuzzops.target import Target

FAILED = Verdict("failed", Failure("forward", "fails", Fault("exception", "forward")))


def shrunk(case, fails):
    def run(case):
        return Result(case, Target("any"), Outcome(), FAILED if fails(case) else PASSED)

    shrinker = Shrinker(run(case), run, lambda: False)
    assert shrinker.shrink()
    return shrinker.best.case


@pytest.mark.parametrize("op", catalogue.ops())
def test_an_op_that_always_fails_shrinks_to_one_trigger(op):
    cases = Generator(catalogue.ops()[op], dtypes.ALL, np.random.default_rng(1), 0.5).cases(12)[::12]
    smallest = [shrunk(case, lambda _: True) for case in cases]
    assert max(case.elements for case in smallest) <= 8
    # Batch norm keeps either its running statistics or its training.
    triggers = {frozenset(name for name in features(case) if "rank" not in name) for case in smallest}
    assert len(triggers) <= (2 if op.startswith("batch_norm") else 1), triggers


def test_shrinking_does_not_slide_into_another_bug(call):
    def fails(case):
        values = case.tensors["x"].values
        return (values == 0).any() or values.size > 4

    case = shrunk(call("abs", x=np.arange(1, 30)), fails)
    assert case.tensors["x"].values.tolist() == [1] * 5


def test_a_trigger_is_taken_away_and_the_rest_is_kept(call):
    case = call("tril", "float16", x=[[np.nan, 0], [-5, 1]], diagonal=1)
    variants = without(case, frozenset({"NaN", "diagonal", "half precision"}))
    assert [features(case) - features(each) for each in variants] == [
        {"NaN"},
        {"diagonal"},
        {"half precision"},
    ]
