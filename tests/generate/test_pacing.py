from collections import Counter

import pytest

from fuzzops.generate.pacing import Progress, Shares, triage_is_due

EARLY = Progress(0.5, 10, 0, has_all_targets=True, has_reached_all=True, has_slow_compiler=False)


@pytest.mark.parametrize(
    ("changes", "for_a_failure", "for_a_sample"),
    [
        ({}, True, True),
        ({"has_reached_all": False}, False, False),
        ({"has_reached_all": False, "share_used": 0.8}, True, False),
        ({"has_all_targets": False, "share_used": 0.1}, False, False),
        ({"has_all_targets": False}, True, True),
        ({"triage_seconds": 15}, True, False),
        ({"triage_seconds": 15, "has_slow_compiler": True}, False, False),
        ({"triage_seconds": 25}, False, False),
        ({"share_used": 1.01}, True, False),
    ],
)
def test_when_triage_is_due(changes, for_a_failure, for_a_sample):
    progress = EARLY._replace(**changes)
    assert triage_is_due(progress, True, False) == for_a_failure
    assert triage_is_due(progress, False, True) == for_a_sample
    assert not triage_is_due(progress, False, False)


@pytest.mark.parametrize(("in_first_pass", "share"), [(False, 1 / 4), (True, 8 / 11)])
def test_a_slow_target_gets_an_even_share_and_more_while_it_has_ops_to_reach(in_first_pass, share):
    shares, seconds = Shares(), Counter()
    shares.add("three quick ones")
    shares.add("slow")
    while seconds.total() < 100:
        is_slow = (source := shares.next()) == "slow"
        seconds[source] += (cost := 0.5 if is_slow else 0.02)
        shares.charge(source, cost, 1 if is_slow else 3, is_slow and in_first_pass)
    assert seconds["slow"] / 100 == pytest.approx(share, abs=0.02)


def test_a_source_of_a_later_rank_waits_until_the_earlier_ones_are_removed():
    shares = Shares()
    shares.add("mutants", rank=1)
    shares.add("calls")
    shares.charge("calls", 100, 1, False)
    assert shares.next() == "calls"
    shares.remove("calls")
    assert shares.next() == "mutants"
