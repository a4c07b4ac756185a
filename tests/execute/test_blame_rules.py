"""Whom a failure is put down to: a baseline, or a pass."""

from dataclasses import replace

import pytest

from fuzzops.checks.plain import NO_KERNEL, UNHELD
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED
from fuzzops.execute.baseline import is_worse
from fuzzops.execute.pass_bisection import first_failing_pass

WRONG, INEXACT, RAISES, DIES = {}, {"inexact": True}, {"fault": "exception"}, {"fault": "death"}


@pytest.mark.parametrize(
    ("new", "old", "verdict", "worse"),
    [
        (WRONG, WRONG, PASSED, True),
        (WRONG, WRONG, INCONCLUSIVE, True),
        (RAISES, WRONG, PASSED, True),
        (DIES, RAISES, UNHELD, False),
        (RAISES, RAISES, NO_KERNEL, False),
        (WRONG, RAISES, NO_KERNEL, True),
        (DIES, RAISES, NO_KERNEL, True),
        (WRONG, WRONG, None, False),
        (WRONG, INEXACT, None, True),
        (INEXACT, WRONG, None, False),
        (RAISES, INEXACT, None, True),
        (RAISES, WRONG, None, False),
        (WRONG, DIES, None, False),
        (DIES, RAISES, None, True),
        (DIES, WRONG, None, False),
        (DIES, DIES, None, False),
    ],
)
def test_is_worse(failing, new, old, verdict, worse):
    """With a `verdict`, the baseline has that and no failure."""
    before = replace(failing(**old), verdict=verdict) if verdict else failing(**old)
    assert is_worse(failing(**new), before) == worse


@pytest.mark.parametrize(
    ("passes", "needed", "culprit"),
    [("", 0, ""), ("abcde", 0, ""), ("a", 1, "a"), ("abcde", 1, "a"), ("abcde", 3, "c"), ("abcde", 5, "e")],
)
def test_the_first_failing_pass_is_found_in_few_compilations(passes, needed, culprit):
    def fails_with_first(count):
        tried.append(count)
        return count >= needed

    tried = []
    assert first_failing_pass(passes, fails_with_first) == culprit
    assert len(set(tried)) == len(tried) <= 1 + len(passes).bit_length()
