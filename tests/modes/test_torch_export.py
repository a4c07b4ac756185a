"""torch.export, on the real framework."""

from contextlib import closing
from dataclasses import replace

import pytest

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.core import probes
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.execute.executor import Executor

WRONG_DECOMPOSITION = """
import torch
from torch.export import exported_program

right = exported_program.default_decompositions


def wrong():
    table = right()
    table[torch.ops.aten.relu.default] = torch.abs
    return table


exported_program.default_decompositions = wrong
"""

ROWS = (Dimension((("x", 0),), 3),)


@pytest.fixture(scope="module")
def exported(live_target):
    started = live_target("torch/export")
    with closing(Executor([started], CHECKS)) as executor:
        yield lambda case: executor.examine(case, started.target)


def staged(case, stored=(), dynamic=(), **options):
    return replace(
        case,
        compile_options=CompileOptions(stored, dynamic, tuple(Choice(*option) for option in options.items())),
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"strict": True, "weights": "buffer"},
        {"reloaded": True, "weights": "constant", "named_dims": True},
    ],
)
def test_a_series_of_shapes_runs_forward_and_backward(exported, call, options):
    case = call("matmul", x=[[1, 2], [3, 4], [5, 7]], other=[[1, -1], [2, 3]], upstream=(0.5, -2.0))
    case = case.changed({"other": replace(case.tensors["other"], requires_grad=False)})
    for rows in (3, 7, 1, 0):
        result = exported(staged(case, ("other",), ROWS, **options).with_lengths([rows]))
        assert result.verdict.status == "passed"
        assert result.outcome.gradients["x"].shape == (rows, 2)


def test_the_shape_of_a_result_follows_the_data(exported, call):
    for values, count in (([0, 2, 3], 2), ([0, 0, 0], 0), ([1, 0, 0], 1)):
        result = exported(staged(call("argwhere", x=values), decompositions="core"))
        assert (result.verdict.status, result.outcome.outputs[0].shape) == ("passed", (count, 1))


def test_a_shape_that_the_guards_reject_is_unsupported(exported, call):
    case = staged(call("unbind", x=[1, 2, 3], dim=0), dynamic=ROWS)
    assert exported(case).verdict.status == "passed"
    assert "guards reject the shape" in exported(case.with_lengths([4])).verdict.reason


@pytest.mark.slow
def test_a_wrong_decomposition_is_found_and_shrunk(project):
    project.write("plant.py", WRONG_DECOMPOSITION)
    report = project.fuzz(
        "--target torch/export --import plant.py --nodes 3-6 --op neg --op relu --dtype float32"
        " --check forward --option decompositions=core --option strict=false --option reloaded=false",
        cases=12,
    )
    (finding,) = report["findings"]
    assert (finding["target"], finding["op"], finding["nodes"]) == ("torch/export", "relu", 1)
    assert finding["others"]["torch"].endswith("(right)")
    done = project.reproduce(finding)
    assert done.returncode == 1 and "expected" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("mode", "message", "op", "args"),
    [
        ("export", "Unsupported: Data dependent operator", "equal", {"other": [1]}),
        ("export", "Could not guard on data-dependent expression", "repeat_interleave", {"repeats": [2]}),
        ("compile", "UserError: Could not guard on data-dependent expression", "argwhere", {}),
        ("sharded", "RuntimeError: aten.nonzero.default\n\nSharding propagation failed", "argwhere", {}),
        ("sharded", "in-place operations that require placement changes", "neg", {"probe": probes.IN_PLACE}),
    ],
)
def test_a_refusal_does_not_hold_for_an_ordinary_call(call, mode, message, op, args):
    adapter = registry.adapter("torch").in_mode(mode)
    assert adapter.refusal(call(op, x=[1], **args), message)
    assert not adapter.refusal(call("neg", x=[1]), message)
    assert not adapter.refusal(call("repeat_interleave", x=[1], repeats=2), message)


@pytest.mark.parametrize(("operator", "is_refusal"), [("im2col", True), ("neg", False)])
def test_only_some_operators_may_lack_a_sharding_rule(call, operator, is_refusal):
    message = f"Operator aten.{operator}.default does not have a sharding strategy registered."
    adapter = registry.adapter("torch").in_mode("sharded")
    assert bool(adapter.refusal(call("neg", x=[1]), message)) is is_refusal
