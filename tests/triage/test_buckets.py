from collections import Counter

import numpy as np
import pytest

from fuzzops.core.finding import UNCONFIRMED
from fuzzops.triage.buckets import LONGEST_WAIT, USUAL_WAIT, Buckets, FailureBucket
from fuzzops.triage.ledger import Ledger


@pytest.fixture
def ledger():
    return Ledger(lambda event: None, lambda failed, in_full: None)


def account(ledger):
    """The closed cases by their entry, and the number of open ones."""
    closed, still_open = ledger.take_changes()
    return closed, sum(kind.cases for kind in still_open.values() if kind)


@pytest.mark.parametrize(
    ("failure", "wait"),
    [({"fault": "death"}, 0), ({"fault": "exception"}, USUAL_WAIT), ({"inexact": True}, LONGEST_WAIT)],
)
def test_how_long_a_failure_waits(failing, ledger, failure, wait):
    bucket = FailureBucket(age=LONGEST_WAIT)
    assert not bucket.is_due
    bucket.add([ledger.open(failing(**failure))])
    while not bucket.is_due:
        bucket.age += 1
    assert bucket.age == wait


def test_a_stored_entry_comes_first_and_then_the_gross_and_the_small(call, failing, finding_of, ledger):
    large = call("abs", x=np.ones(9))
    ordered = [
        ledger.open(failing(large, inexact=True), entry=finding_of(failing())),
        ledger.open(failing()),
        ledger.open(failing(large)),
        ledger.open(failing(inexact=True)),
    ]
    bucket = FailureBucket()
    bucket.add(ordered[::-1])
    assert bucket.queue == ordered


def test_an_unconfirmed_entry_explains_no_failure_by_its_trigger(failing, finding_of):
    bucket = FailureBucket()
    for _ in range(2):
        bucket.learn(finding_of(failing(), UNCONFIRMED))
    assert (len(bucket.intermittent), bucket.known, bucket.matching(failing())) == (1, [], None)


def test_a_simpler_failure_is_one_that_lacks_the_trigger_and_is_as_gross(call, failing, ledger):
    bucket, nan = FailureBucket(), frozenset({"NaN"})
    bucket.add([ledger.open(failing(call("abs", x=[np.nan]))), slight := ledger.open(failing(inexact=True))])
    assert bucket.take_without(nan, inexact=False) is None
    assert (bucket.take_without(nan, inexact=True), len(bucket.queue)) == (slight, 1)


def test_recognised_failures_are_looked_into_ever_more_rarely(failing):
    bucket, result, rechecked, sampled = FailureBucket(), failing(), [], []
    for batch in range(1, 33):
        bucket.sample = None
        if bucket.note_match(result):
            rechecked.append(batch)
        if bucket.sample:
            sampled.append(batch)
    assert (rechecked, sampled) == ([1, 2, 3, 4, 8, 16, 24, 32], [2, 4, 8, 16, 32])


def test_the_pause_doubles_with_each_redundant_failure(failing, ledger):
    bucket, pauses = FailureBucket(), []
    for _ in range(9):
        bucket.note_redundant(ledger.open(failing()), frozenset())
        pauses.append(bucket.pause)
    assert pauses == [0, 1, 2, 4, 8, 16, 32, 64, 64]


@pytest.mark.parametrize(
    ("needs", "failures", "is_like"),
    [({"NaN"}, 1, True), ({"zero"}, 99, False), (set(), 32, False), (set(), 33, True)],
)
def test_which_failures_are_like_a_redundant_one(call, failing, ledger, needs, failures, is_like):
    bucket = FailureBucket(failures=failures)
    bucket.note_redundant(ledger.open(failing()), frozenset(needs))
    assert bool(bucket.redundant_like(failing(call("abs", x=[np.nan])))) == is_like


def test_a_finding_closes_the_failures_that_it_matches_whichever_comes_first(
    call, failing, finding_of, ledger
):
    buckets, nan = Buckets(ledger), failing(call("abs", x=[np.nan]))
    finding = finding_of(nan, "NaN")
    assert buckets.add([ledger.open(nan), ledger.open(failing())]) is None
    buckets.learn(finding)
    assert buckets.add([ledger.open(nan), ledger.open(failing())]) is nan
    assert account(ledger) == (Counter({finding.identity: 2}), 2)


def test_a_full_queue_loses_no_case(failing, finding_of, ledger):
    buckets, result = Buckets(ledger), failing()
    buckets.add([ledger.open(result) for _ in range(200)])
    assert (len(buckets.of(result).queue), account(ledger)) == (128, (Counter(), 200))
    buckets.learn(finding := finding_of(result))
    assert (len(buckets.of(result).queue), account(ledger)) == (24, (Counter({finding.identity: 200}), 0))
