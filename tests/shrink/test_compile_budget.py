from dataclasses import replace

import numpy as np
import pytest

from fuzzops.core.compile_options import CompileOptions
from fuzzops.shrink.compile_budget import CompileBudget

NAN = np.nan


@pytest.mark.parametrize(
    ("best", "candidate", "stored", "is_allowed"),
    [
        ([2, 2, 2, 2], [1, 1, 1, 1], (), True),
        ([2, 2, 2, 2], [1, 1, 1, 1], ("x",), False),
        ([2, 2, 2, 2], [2, 2, 2], (), False),
        ([2, 2, 2, 2], [2, 2], (), True),
        ([2, 2, 2, NAN], [2, 2, 2], (), True),
    ],
)
def test_a_compilation_must_gain_a_feature_or_a_half(call, best, candidate, stored, is_allowed):
    best, candidate = (
        replace(call("abs", x=x), compile_options=CompileOptions(stored)) for x in (best, candidate)
    )
    assert CompileBudget().allows(candidate, best) == is_allowed


@pytest.mark.parametrize(
    ("candidate", "tries", "is_tried_after_a_success"),
    [([NAN, 0], 3, True), ([0, 2, 2], 3, False), ([2, 2, 2], 6, False)],
)
def test_a_gain_is_given_up_after_a_few_tries(call, candidate, tries, is_tried_after_a_success):
    budget, best, candidate = CompileBudget(), call("abs", x=[NAN, 0, 2, 2]), call("abs", x=candidate)
    for _ in range(tries):
        assert budget.allows(candidate, best)
        budget.record(candidate, best, fails=False)
    assert not budget.allows(candidate, best)
    budget.record(best, best, fails=True)
    assert budget.allows(candidate, best) == is_tried_after_a_success
