"""A benchmark proves nothing unless its kernels take effect."""

import json
from collections import Counter

import pytest

FOR_GROUPS = ("spanning", "second")


@pytest.fixture(scope="module")
def witnesses(script):
    return [json.loads(line) for line in script("witnesses").splitlines()]


@pytest.fixture(scope="module")
def bugs(witnesses):
    return [witness for witness in witnesses if "bug" in witness and witness["kind"] not in FOR_GROUPS]


@pytest.mark.slow
def test_there_are_forty_bugs_and_several_of_each_kind(bugs):
    assert len(bugs) >= 40
    assert min(Counter(bug["kind"] for bug in bugs).values()) >= 2


@pytest.mark.slow
def test_every_bug_changes_how_its_witness_ends(bugs):
    for bug in bugs:
        assert ("raises" if bug["kind"] == "unchecked" else "returns") in bug["stock"], bug
        assert {"crashes": "dies", "hangs": "hangs"}.get(bug["kind"], "returns") in bug["planted"], bug
        assert bug["planted"] != bug["stock"], bug


@pytest.mark.slow
@pytest.mark.parametrize("kind", FOR_GROUPS)
def test_every_bug_of_the_benchmark_of_groups_changes_how_its_witness_ends(witnesses, kind):
    bugs = [witness for witness in witnesses if witness.get("kind") == kind]
    assert len(bugs) >= 8
    for bug in bugs:
        assert "returns" in bug["stock"], bug
        assert bug["planted"] != bug["stock"], bug


@pytest.mark.slow
def test_correct_kernels_differ_from_the_stock_ones_by_rounding(witnesses):
    farthest = {
        witness["correct"]: max(witness["distances"].values())
        for witness in witnesses
        if "correct" in witness
    }
    assert len(farthest) >= 20
    assert {operator: distance for operator, distance in farthest.items() if not 0 < distance < 1e-5} == {}
