from dataclasses import replace

import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Verdict
from fuzzops.core.finding import UNCONFIRMED
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import HUGE
from fuzzops.execute.baseline import NO_WORSE
from fuzzops.execute.mode_blame import ELSEWHERE
from fuzzops.replay.entry import is_another_failure
from fuzzops.replay.verdict import ReplayVerdict, judged

FIXED, FIXED_LATER = {"state": "fixed", "fixed_in": "1.0"}, {"state": "fixed", "fixed_in": "1.1"}
SHAPE = {"symptom": "gives a result of the wrong shape"}
SEGFAULT = {"symptom": STRAY_ACCESS, "fault": "death"}


@pytest.mark.parametrize(
    ("stored", "fields", "now", "status", "goes_to_triage"),
    [
        ({}, {}, {}, "reproduced", False),
        ({}, {"state": "accepted"}, {}, "reproduced", False),
        ({}, FIXED, {}, "regressed", False),
        ({}, FIXED_LATER, {}, "reproduced", False),
        ({}, {}, SHAPE, "new", True),
        ({}, {}, {"on": "torch"}, "new", True),
        ({"check": "differential"}, {}, {}, "reproduced", True),
        (SEGFAULT, {}, {}, "reproduced", False),
        (SEGFAULT, FIXED, {}, "regressed", False),
        ({}, {}, SEGFAULT, "new", True),
    ],
)
def test_a_case_that_fails(failing, finding_of, stored, fields, now, status, goes_to_triage):
    finding, result = finding_of(failing(**stored), **fields), failing(**now)
    assert judged(finding, result, "1.0", CHECKS) == ReplayVerdict(status)
    assert is_another_failure(finding, result) == goes_to_triage


@pytest.mark.parametrize(
    ("stored", "fields", "on", "verdict", "status", "shows_fix"),
    [
        ({}, {}, "numpy", PASSED, "gone", True),
        ({}, FIXED, "numpy", PASSED, "passed", True),
        ({}, FIXED_LATER, "numpy", PASSED, "gone", True),
        ({}, {}, "torch", PASSED, "passed", True),
        ({}, {}, "numpy", INCONCLUSIVE, "gone", False),
        (SEGFAULT, {}, "numpy", PASSED, "gone", False),
        ({}, {}, "numpy", Verdict("unsupported", reason="no kernel"), "skipped", False),
        ({}, {}, "numpy", NO_WORSE, "skipped", False),
        ({"check": "gradient"}, {}, "numpy", PASSED, "skipped", False),
    ],
)
def test_a_case_that_does_not_fail(failing, finding_of, stored, fields, on, verdict, status, shows_fix):
    finding, result = finding_of(failing(**stored), **fields), replace(failing(on=on), verdict=verdict)
    found = judged(finding, result, "1.0", ["forward"])
    assert (found.status, found.shows_fix, bool(found.why_skipped)) == (
        status,
        shows_fix,
        status == "skipped",
    )


def test_an_unconfirmed_entry_may_fail_in_any_way(failing, finding_of):
    assert judged(finding_of(failing(), UNCONFIRMED), failing(**SHAPE), "1.0", CHECKS).status == "reproduced"


def test_a_mode_that_fails_as_eager_does_says_nothing(failing, finding_of):
    compiled = failing(on="torch/compile")
    result = replace(compiled, verdict=ELSEWHERE, base_result=failing(on="torch"))
    found = judged(finding_of(compiled), result, "1.0", CHECKS)
    assert found.status == "skipped"
    assert found.why_skipped.endswith("gives a wrong result, and so does this mode")


def test_a_huge_case_that_found_no_room_has_not_passed(call, failing, finding_of):
    huge = failing(call("abs", x=[1.0], probe=HUGE))
    assert judged(finding_of(huge), replace(huge, verdict=PASSED), "1.0", CHECKS).status == "skipped"


@pytest.mark.parametrize(("other", "status"), [(None, "skipped"), (Outcome(), "gone")])
def test_a_variant_is_gone_only_if_it_was_called(call, failing, finding_of, other, status):
    varied = failing(call("abs", x=[1.0], probe="a form that was dropped"), check="variants")
    now = replace(varied, verdict=PASSED, outcome=Outcome(other=other))
    assert judged(finding_of(varied), now, "1.0", CHECKS).status == status
