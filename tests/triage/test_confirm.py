from dataclasses import replace

import pytest

from fuzzops.checks.plain import UNHELD
from fuzzops.checks.verdict import PASSED
from fuzzops.core.outcome import Outcome
from fuzzops.execute.baseline import NO_WORSE
from fuzzops.execute.mode_blame import NOT_REJECTED
from fuzzops.execute.timeouts import HANG_SECONDS
from fuzzops.triage import confirm


@pytest.mark.parametrize(
    ("fault", "verdict", "seconds", "is_excused"),
    [
        ("", PASSED, HANG_SECONDS, False),
        ("", UNHELD, 0, True),
        ("", NO_WORSE, 0, True),
        ("", NOT_REJECTED, 0, True),
        ("hang", PASSED, 0, False),
        ("hang", PASSED, HANG_SECONDS, True),
    ],
)
def test_a_failure_that_does_not_come_again(failing, fault, verdict, seconds, is_excused):
    result = failing(fault=fault)
    again = replace(result, verdict=verdict, outcome=Outcome(seconds=seconds))
    assert (confirm.is_excused(result, again), confirm.failure_instead(result, again)) == (is_excused, None)


@pytest.mark.parametrize(
    ("first", "second", "accounts"),
    [
        ({}, {"fault": "death"}, True),
        ({"fault": "exception"}, {"fault": "death"}, True),
        ({"fault": "death"}, {}, False),
        ({"fault": "death"}, {"fault": "exception"}, False),
        ({}, {"inexact": True}, False),
    ],
)
def test_a_failure_that_comes_as_another(failing, first, second, accounts):
    result, again = failing(**first), failing(**second)
    assert (confirm.is_excused(result, again), confirm.failure_instead(result, again) is again) == (
        False,
        accounts,
    )
