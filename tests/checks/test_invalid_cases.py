"""Making invalid calls from valid ones."""

import numpy as np
import pytest

from fuzzops.checks.invalid_cases import broken
from fuzzops.core.op import TooLarge, size_limit
from fuzzops.reference.expectation import Expectation


def test_a_size_limit_holds_only_within_its_block(call):
    outer_sum = call("add", x=np.ones((30, 1)), other=np.ones(30))
    assert Expectation(outer_sum, {}).outputs[0].shape == (30, 30)
    with size_limit(899), pytest.raises(TooLarge):
        Expectation(outer_sum, {})
    assert Expectation(outer_sum, {}).outputs[0].shape == (30, 30)


def test_a_long_call_is_still_broken(call):
    long = call("add", x=np.ones(4096), other=np.ones(4096))
    found = [broken(long, np.random.default_rng(seed)) for seed in range(20)]
    assert {case.probe for case in found if case} == {"invalid shape"}
