import json

import numpy as np
import pytest

from fuzzops.core import catalogue, dtypes
from fuzzops.core.target import Target
from fuzzops.generate import boundaries
from fuzzops.generate.cases import Generator
from fuzzops.generate.coverage import Coverage, FeatureBits, merged
from fuzzops.generate.guide import Guide
from fuzzops.generate.schedule import Schedule

FAST, SLOW = Target("numpy"), Target("jax")


def test_the_features_of_a_call(call):
    assert boundaries.of(call("sum", of="float16", x=np.ones((2, 35)), dim=-1)) == [
        *("float16", "rank 2", "33-128 elements", "rows of 33-128", "rows with a tail", "wide"),
        *("dim negative", "dim last", "dim of length 33-128", "keepdim False", "dtype None"),
    ]


@pytest.mark.parametrize("op", ["tril", "conv2d"])
def test_guided_cases_meet_more_pairs_than_twice_as_many_others(op):
    def pairs(guided, count):
        rng, met = np.random.default_rng(0), set()
        generator, guide = Generator(catalogue.ops()[op], dtypes.ALL, rng, 0), Guide(rng)
        guide.add(FAST, "1", None)
        while count > 0:
            cases = generator.cases(4, 1, guide=guide if guided else None)[:count]
            guide.learn({FAST: [(case, "") for case in cases]})
            met |= {(a, b) for found in map(boundaries.of, cases) for a in found for b in found}
            count -= len(cases)
        return len(met)

    assert pairs(True, 300) > pairs(False, 600)


def test_what_refused_cases_share_is_their_cause_until_it_is_judged():
    bits = FeatureBits()
    coverage, of = Coverage(bits, "1"), lambda text: bits.encoded(text.split())
    coverage.meet(of("half wide"), [0])
    for others in ("wide", "tall", "square"):
        assert not coverage.refusal(of("half groups"))
        coverage.refuse("no groups", "half", of(f"half groups {others}"))
    assert [coverage.refusal(of(name)) for name in ("half groups empty", "half wide", "groups")] == [
        "no groups",
        "",
        "",
    ]
    for version, reason in (("1", "no groups"), ("2", "")):
        later = Coverage(other := FeatureBits(), version)
        other.encoded(["first"])
        later.absorb(merged(coverage.record(), coverage.record()))
        assert later.refusal(other.encoded(["half", "groups"])) == reason
        assert not later.unmet(other.encoded(["half", "wide"]))
    coverage.meet(of("half groups"), [0])
    assert not coverage.refusal(of("half groups"))


def test_a_missing_kernel_is_learnt_and_kept_for_the_next_run(project):
    project.plant("half")
    options = "--target planted --op neg --dtype float16 --dtype int8 --check forward --state state.json"
    first, second = (project.fuzz(options, seed, 1500)["targets"][0] for seed in (1, 2))
    assert first["unsupported"] < 0.2 * first["passed"]
    assert second["dtypes"]["neg"] == {"judged": ["int8"], "unsupported": ["float16"]}
    stored = json.loads((project.folder / "state.json").read_text())["targets"]["planted"]["neg"]
    assert (stored["refusals"][0][:2], "nans" in stored["met"], "wide" in stored["met"]) == (
        ["no kernel", "float16"],
        True,
        True,
    )


def test_the_next_run_starts_with_the_ops_that_were_not_reached(project):
    options = "--target numpy --op a* --check forward --state state.json"
    first, second = (
        {
            op
            for op, counts in project.fuzz(options, 1, 60)["targets"][0]["ops"].items()
            if any(counts.values())
        }
        for _ in range(2)
    )
    assert first and second and not first & second


@pytest.mark.parametrize(
    ("text", "message", "is_kept"),
    [
        ('{"fuzzops_state": 1, "targets": {"numpy": {"abs": {"met": {"a": "ff"', "is damaged", False),
        ('{"fuzzops_state": 2}', "it has format 2", True),
        ('{"format": 1, "findings": []}', "it holds something else", True),
    ],
)
def test_a_bad_state_does_no_harm(project, text, message, is_kept):
    project.write("state.json", text)
    assert message in project.fuzz("--target numpy --op abs --state state.json", cases=20)["done"].stderr
    assert ((project.folder / "state.json").read_text() == text) == is_kept


def test_time_goes_by_yield_and_an_op_that_hangs_has_few_turns():
    schedule, seconds = Schedule(), dict.fromkeys(("stale", "novel", "hanging"), 0.0)
    schedule.restart(seconds)
    while sum(seconds.values()) < 100:
        op = schedule.next()
        seconds[op] += (cost := 4 if op == "hanging" else 0.01)
        schedule.charge(op, cost, op == "novel", False)
    assert seconds == pytest.approx({"stale": 20, "novel": 60, "hanging": 20}, abs=4)


def test_a_slow_target_gets_its_share_of_the_time_spread_over_the_ops():
    schedule, spent, seen = Schedule(), {FAST: 0.0, SLOW: 0.0}, set()
    schedule.restart(map(str, range(50)))
    while sum(spent.values()) < 400:
        op = schedule.next()
        waits = {
            target: {FAST: 0.01, SLOW: 2}[target] for target in spent if schedule.includes(target, op, 2)
        }
        spent = {target: spent[target] + waits.get(target, 0) for target in spent}
        if SLOW in waits:
            seen.add(op)
        schedule.charge_targets(op, sum(waits.values()), waits)
        schedule.charge(op, sum(waits.values()), 0, False)
    assert spent[SLOW] < 0.53 * 400 and len(seen) > 45
