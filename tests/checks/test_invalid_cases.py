"""Making invalid calls from valid ones."""

import numpy as np
import pytest

from fuzzops.checks.invalid_cases import broken
from fuzzops.core.op import TooLarge, size_limit
from fuzzops.reference.expectation import Expectation, is_valid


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


def broken_forms(case, seeds=150):
    found = filter(None, (broken(case, np.random.default_rng(seed)) for seed in range(seeds)))
    return {(case.probe, Expectation(case, {}).broken) for case in found}


def test_ranges_and_the_agreement_of_operands_are_broken(call):
    assert broken_forms(call("binary_cross_entropy", x=[0.5, 0.25], target=[1, 0])) >= {
        ("invalid range", "a probability lies between 0 and 1"),
        ("invalid call", "the operands must have one shape"),
    }
    assert ("invalid call", "the operands must have one dtype") in broken_forms(
        call("mm", x=np.ones((2, 2)), other=np.ones((2, 2)))
    )
    assert ("invalid call", "the bounds must be in order") in broken_forms(call("hardtanh", x=[1, 2]))


def test_a_call_that_is_only_too_large_is_no_invalid_case(call):
    with size_limit(899):
        assert not is_valid(call("add", x=np.ones((30, 1)), other=np.ones(30), probe="invalid call"))
