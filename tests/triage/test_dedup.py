"""The rules for "the same bug". Where one makes an experiment, a function of the case plays the target."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.checks.verdict import PASSED
from fuzzops.core import graph
from fuzzops.core.finding import SEVERAL_CALLS, UNCONFIRMED, UNEXAMINED
from fuzzops.core.guards import CANARIES
from fuzzops.triage import dedup

SLIGHT = "a slight error"
GRADIENT = {"symptom": "gives a wrong gradient", "check": "gradient"}
SECONDARY = {"symptom": "gives a wrong secondary result"}
SHAPE = {"symptom": "gives a result of the wrong shape"}
VARIES = {"symptom": "gives a result that varies", "check": "determinism"}
SEGFAULT = {"symptom": STRAY_ACCESS, "fault": "death"}
RAISES = {"symptom": "raises ValueError: no gradient", "fault": "exception"}
INEXACT = {"inexact": True}


@pytest.mark.parametrize(
    ("known", "trigger", "is_shrunk", "is_same"),
    [
        ({"NaN"}, {"NaN"}, True, True),
        ({"NaN"}, {"zero"}, True, False),
        ({"NaN"}, {"NaN", "zero"}, True, False),
        ({"NaN", "zero"}, {"NaN"}, True, False),
        ({"NaN", "zero"}, {"NaN"}, False, True),
        ({"NaN", "rank 2+"}, {"NaN"}, True, True),
        ({"NaN"}, {"NaN", "rank 2+", "negative values", "gradient of x", SLIGHT}, True, True),
        ({"NaN", SLIGHT}, {"NaN"}, True, False),
        ({"NaN"}, {"NaN", "rank 5+"}, True, False),
        ({"NaN"}, {"NaN", "8+ elements"}, True, False),
        ({"large values"}, {"large values", "8+ elements", "float64"}, True, True),
        ({"NaN"}, {"NaN", "float64"}, True, False),
        ({"NaN"}, {"NaN", "eps"}, True, True),
        (set(), {"eps"}, True, False),
        ({UNCONFIRMED}, {UNCONFIRMED}, True, True),
        ({UNCONFIRMED}, {UNCONFIRMED, SLIGHT}, True, False),
        ({UNEXAMINED}, set(), False, False),
    ],
)
def test_is_same(call, failing, finding_of, known, trigger, is_shrunk, is_same):
    finding = finding_of(failing(call("normalize", x=[[1.0]])), *known, shrunk=is_shrunk)
    assert dedup.is_same(finding, frozenset(trigger)) == is_same


@pytest.mark.parametrize(
    ("trigger", "values", "inexact", "matches"),
    [
        ({"huge values"}, [np.inf], False, True),
        ({"infinity"}, [1e30], False, False),
        (set(), [1.0], True, True),
        ({SLIGHT}, [1.0], False, False),
    ],
)
def test_a_trigger_matches_what_has_as_much(call, failing, finding_of, trigger, values, inexact, matches):
    triggers = {frozenset(trigger): finding_of(failing(), *trigger)}
    assert bool(dedup.matching(failing(call("abs", x=values), inexact=inexact), triggers)) == matches


@pytest.mark.parametrize(
    ("new", "old", "in_a_graph", "among_calls"),
    [
        ({}, {}, True, True),
        ({}, SECONDARY, True, False),
        (SECONDARY, {}, True, False),
        ({}, GRADIENT, True, False),
        (GRADIENT, {}, False, False),
        (SHAPE, {}, False, False),
        (INEXACT, {}, False, True),
        (SEGFAULT | {"check": "gradient"}, SEGFAULT, True, True),
        (RAISES | {"check": "gradient"}, RAISES, True, False),
        (RAISES | {"symptom": "raises ValueError: no result"}, RAISES, False, False),
    ],
)
def test_a_failure_that_is_run_again(failing, new, old, in_a_graph, among_calls):
    assert dedup.graph_fails_like(failing(**new), failing(**old)) == in_a_graph
    assert dedup.fails_like(failing(**new), failing(**old).signature) == among_calls


@pytest.mark.parametrize(
    ("known", "trigger", "failure", "places"),
    [
        ({}, {"NaN"}, {}, [1]),
        ({}, set(), GRADIENT, [0, 1]),
        (GRADIENT, set(), {}, []),
        ({}, set(), SEGFAULT, []),
        (SEGFAULT, set(), {}, []),
        (SEGFAULT, {"NaN"}, SEGFAULT, [1]),
        (INEXACT, {SLIGHT}, {}, []),
        ({}, set(), {"on": "torch"}, []),
        ({"on": "torch"}, set(), {"on": "torch/compile"}, [0, 1]),
    ],
)
def test_the_calls_of_a_graph_that_a_finding_may_explain(
    call, failing, finding_of, known, trigger, failure, places
):
    pack = graph.union([graph.as_graph(call("abs", x=[value]), 1) for value in (1.0, np.nan)])
    assert (
        sorted(dedup.suspects(failing(pack, **failure), [finding_of(failing(**known), *trigger)])) == places
    )


@pytest.mark.parametrize(
    ("trigger", "fails", "is_same"),
    [
        ({"NaN"}, lambda x: np.isnan(x.values).any(), True),
        ({"NaN"}, lambda x: (x.dtype == "float16") == (x.size == 1), False),
        (set(), lambda x: True, False),
    ],
)
def test_one_bug_in_two_dtypes(call, failing, finding_of, trigger, fails, is_same):
    def run(case):
        return failing(case) if fails(case.tensors["x"]) else replace(failing(case), verdict=PASSED)

    known = finding_of(failing(call("abs", "float16", x=[np.nan])), "half precision", *trigger)
    small = failing(call("abs", "float64", x=[np.nan, 1]))
    assert bool(dedup.same_in_other_dtypes(small, frozenset({"float64", *trigger}), [known], run)) == is_same


@pytest.mark.parametrize(
    ("known", "trigger", "new", "is_same"),
    [
        ({}, {SEVERAL_CALLS}, VARIES, True),
        (VARIES, {UNCONFIRMED}, SECONDARY, True),
        ({}, {SEVERAL_CALLS}, GRADIENT, False),
        ({}, {SEVERAL_CALLS}, SHAPE, False),
        ({}, {SEVERAL_CALLS}, INEXACT, True),
        (INEXACT, {SEVERAL_CALLS, SLIGHT}, {}, False),
    ],
)
def test_an_intermittent_failure(failing, finding_of, known, trigger, new, is_same):
    assert bool(dedup.same_intermittent(failing(**new), [finding_of(failing(**known), *trigger)])) == is_same


def test_a_confirmed_intermittent_entry_comes_before_an_unconfirmed_one(failing, finding_of):
    entries = [finding_of(failing(), UNCONFIRMED), finding_of(failing(), SEVERAL_CALLS)]
    assert dedup.same_intermittent(failing(), entries) is entries[1]


@pytest.mark.parametrize(
    ("earlier", "failure", "is_known"),
    [
        (np.nan, SEGFAULT, True),
        (1.0, SEGFAULT, False),
        (np.nan, {}, False),
        (np.nan, SEGFAULT | {"on": "torch"}, False),
    ],
)
def test_a_crash_is_put_down_to_known_damage_by_an_earlier_call(
    call, failing, finding_of, earlier, failure, is_known
):
    known, victim = finding_of(failing(**SEGFAULT), "NaN"), failing(call("neg", x=[np.nan]), **failure)
    assert bool(dedup.known_damage(victim, [victim.case, call("abs", x=[earlier])], [known])) == is_known


@pytest.mark.parametrize(
    ("guard", "victim", "earlier", "is_known"),
    [
        (CANARIES, "abs", np.nan, True),
        (CANARIES, "abs", 1.0, False),
        (CANARIES, "neg", np.nan, False),
        ("", "abs", np.nan, False),
    ],
    ids=["an overrun", "no call had its trigger", "another op", "a write within the storage"],
)
def test_a_wrong_result_that_does_not_repeat_is_put_down_to_a_known_overrun(
    call, failing, finding_of, guard, victim, earlier, is_known
):
    overrun = failing(replace(call("abs", x=[np.nan]), guard=guard), "writes outside its view with out=")
    known = finding_of(overrun, *filter(None, ("NaN", guard)))
    found = dedup.known_damage(failing(call(victim, x=[1.0])), [call("abs", x=[earlier])], [known])
    assert bool(found) == is_known


@pytest.mark.parametrize(
    ("stored", "fields", "offered", "is_same"),
    [
        ({"NaN"}, {"state": "accepted"}, {"NaN"}, True),
        ({"NaN"}, {}, {"NaN", "rank 2+"}, True),
        ({"NaN"}, {"state": "accepted"}, {"NaN", "rank 2+"}, False),
        ({"NaN"}, {"cause": "another"}, {"NaN", "rank 2+"}, False),
        ({"NaN"}, {}, {"NaN", "zero"}, False),
        ({"NaN"}, {"id": "offered"}, {"NaN", "zero"}, True),
        ({UNEXAMINED}, {}, {"NaN"}, False),
        ({UNEXAMINED}, {"id": "offered"}, {"NaN"}, True),
        ({UNEXAMINED}, {"id": "offered", "found": "2020-01-01"}, {"NaN"}, False),
    ],
)
def test_an_entry_of_another_corpus(failing, finding_of, stored, fields, offered, is_same):
    finding = finding_of(failing(), *offered, id="offered", cause="one")
    assert bool(dedup.same_entry(finding, [finding_of(failing(), *stored, **fields)])) == is_same


def test_provisional_entries_that_differ_only_in_their_message_are_of_one_kind(failing, finding_of):
    symptoms = ("raises KeyError: a", "raises KeyError: b", "raises OSError: a")
    first, second, other = (
        dedup.kind_without_message(finding_of(failing(symptom=symptom), UNEXAMINED)) for symptom in symptoms
    )
    assert first == second != other
