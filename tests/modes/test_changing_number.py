"""A number that is an input of a program, and graph breaks."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.adapters.program import program_of
from fuzzops.checks.registry import CHECKS
from fuzzops.core.changing_number import earlier_calls, number_of, with_number
from fuzzops.core.compile_options import Choice, Number
from fuzzops.core.documents import Damaged
from fuzzops.core.features import features
from fuzzops.core.triggers import notable
from fuzzops.corpus import case_format
from fuzzops.execute.executor import Executor
from fuzzops.execute.packing import Packer
from fuzzops.generate import program_forms
from fuzzops.reference.expectation import is_valid
from fuzzops.reference.graph_adapter import GraphAdapter
from fuzzops.reference.steps import steps
from fuzzops.shrink.compile_options import simpler_compile_options

COMPILE = GraphAdapter.of(registry.adapter("torch").in_mode("compile"))


def lines(case):
    return [line.strip() for line in program_of(case, steps(case), COMPILE, "cpu").source.splitlines()]


@pytest.fixture
def added(call):
    case = call("add", x=[1, 2], other=[3, 4], alpha=5.0)
    return with_number(case, Number((2.0, 3.0, 5.0), ("alpha",), is_item=True))


def test_the_program_reads_its_number_and_does_not_branch_on_it(added):
    assert lines(added) == [
        "def program(x, other, number):",
        "number = number.item()",
        "return (torch.add(x, other, alpha=number),)",
    ]


def test_each_earlier_call_is_a_case_and_all_share_one_compilation(added):
    calls = [*earlier_calls(added), added]
    assert [case.args["alpha"] for case in calls] == [2.0, 3.0, 5.0]
    other = replace(added, compile_options=replace(added.compile_options, number=None))
    packs = list(Packer(COMPILE, "cpu").packs([*calls, other]))
    assert [[[case for case, _ in fills] for fills in pack] for pack in packs] == [[calls], [[other]]]


def test_an_earlier_call_must_be_valid_and_spelt_alike(added, call):
    assert not COMPILE.gap(added)
    assert COMPILE.gap(with_number(added, Number((1.0, 5.0), ("alpha",))))
    assert COMPILE.gap(with_number(call("cumsum", x=[1, 2], dim=0), Number((3, 0), ("dim",))))


def test_a_number_that_no_call_uses_is_no_feature(added):
    assert notable(features(added) - features(with_number(added, None))) == ["a third call", "item()"]
    changed = added.changed({"alpha": 7.0})
    assert number_of(changed) is None
    assert features(changed) == features(with_number(changed, None))


def test_shrinking_offers_no_number_no_item_and_fewer_calls(added):
    offered = {case.compile_options.number for case in simpler_compile_options(added)}
    number = number_of(added)
    assert {None, number._replace(is_item=False), number._replace(values=(3.0, 5.0))} <= offered


def test_it_is_stored(added, tmp_path):
    document = case_format.encode(added, {})
    assert repr(number_of(case_format.decode(document, tmp_path))) == repr(number_of(added))
    document["number"]["values"] = []
    with pytest.raises(Damaged, match="one or more"):
        case_format.decode(document, tmp_path)


def test_a_drawn_number_reaches_a_write_a_second_use_and_a_break_between_them(call):
    written = program_forms.in_place([call("lerp", x=[1, 2], end=[3, 4], weight=0.5)], COMPILE)
    drawn = [program_forms.with_changing_number(written, COMPILE, np.random.default_rng(n)) for n in range(6)]
    assert all(is_valid(case) and not COMPILE.gap(case) for cases in drawn for case in cases)
    assert all([len(number_of(case).values) for case in cases] == [1, 2, 3, 4] for cases in drawn)
    case = next(cases[-1] for cases in drawn if len(cases[-1].calls) == 2)
    case = replace(case, compile_options=replace(case.compile_options, choices=(Choice("breaks", 3),)))
    first, between, second = lines(case)[-4:-1]
    assert "number" in first
    assert (between, second) == ("torch._dynamo.graph_break()", "x1 = x1.lerp_(x2, number)")


def test_a_worker_makes_the_earlier_calls_by_itself(live_target, call):
    target = live_target("paddle/to_static")
    case = with_number(call("scale", x=[1, 2], scale=5.0), Number((2.0, 3.0, 5.0), ("scale",)))
    with closing(Executor([target], CHECKS)) as executor:
        results = [executor.examine(one, target.target) for one in (case, *earlier_calls(case))]
    assert [result.verdict.status for result in results] == ["passed"] * 3
    assert [result.outcome.outputs[0].values[0] for result in results] == [5, 2, 3]


# From its third call on, a compiled function keeps the number of its second.
STALE = """
import torch

def stale(program, **options):
    numbers = []

    def call(*inputs):
        if program.__code__.co_varnames[len(inputs) - 1] == "number":
            numbers.append(inputs[-1])
            inputs = (*inputs[:-1], numbers[:2][-1])
        return program(*inputs)

    return call

torch.compile = stale
"""


@pytest.mark.slow
def test_a_stale_number_is_found_shrunk_and_reproduced(project):
    project.write("stale.py", STALE)
    options = "--op leaky_relu --dtype float32 --check forward --nodes 1 --import stale.py"
    report = project.fuzz(f"--target torch/compile {options}", cases=3000)
    finding = next(finding for finding in report["findings"] if finding["op"] == "leaky_relu")
    assert "a third call" in finding["title"]
    assert "item()" not in finding["title"]
    assert project.reproduce(finding).returncode == 1
