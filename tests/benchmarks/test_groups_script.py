import json
import runpy
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def scores(benchmarks):
    return SimpleNamespace(**runpy.run_path(str(benchmarks / "group_scores.py")))


@pytest.mark.parametrize(
    ("groups", "caused", "red_runs", "outcome"),
    [
        (["ab", "s"], "ab", 1, "one"),
        (["abc"], "a", 1, "one"),
        (["a", "b"], "ab", 1, "several groups"),
        (["ab"], "ab", 2, "red again"),
        (["ab"], "ab", 0, "never red"),
        (["as"], "a", 1, "in a stock group"),
        (["s"], "a", 1, "not stored"),
        (["s"], "", 0, "not found"),
    ],
)
def test_only_one_group_of_its_own_and_one_red_run_is_a_success(scores, groups, caused, red_runs, outcome):
    assert scores.outcome_of_bug(map(set, groups), set(caused), {"s"}, red_runs) == outcome


def test_runs_meet_the_ops_bit_by_bit(scores):
    def runs(ops):
        return [scores.ops_of_run(ops, number, 5) for number in range(5)]

    assert runs("abcdefghij") == ["ab", "abcd", "cdef", "efgh", "ghij"]
    assert runs("abcdef") == ["ab", "abc", "cd", "de", "ef"]
    assert runs("a") == ["a"] * 5


def test_a_bug_that_is_not_found_is_no_success(scores):
    outcomes = ["new", "hidden", "not found", "new"]
    assert scores.share(outcomes, "new") == 0.5
    assert scores.share(outcomes, "new", ["not found"]) == 0.667
    assert scores.share([], "new") is None


@pytest.mark.slow
def test_plants_are_switched_between_runs(script, tmp_path):
    options = "--bug amax_vector_nan --seed 1 --seed 2 --max-cases 300 --parallel 1 --json"
    script("groups", *options.split(), tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["bugs"][0]["figures"]["red_seeds"]
    assert [trial["outcome"] for trial in report["trials"]] == ["new", "new"]
