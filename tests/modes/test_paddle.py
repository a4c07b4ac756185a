"""Paddle's static, to_static and inference modes, on the real framework."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import psutil
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.core.errors import Unavailable
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor

# Each transformation loses an abs ahead of another op. The predictor's is another op than the executor's,
# since a failure that both have belongs to the static mode.
PLANT = """
import paddle
from paddle.base import executor
from paddle.jit.dy2static import pir_partial_program
from paddle.static import pir_io

deleted = set()


def plant(module, name, user, active=lambda: True):
    original = getattr(module, name)

    def wrong(program, *args, **kwargs):
        for op in program.global_block().ops if active() else ():
            if op.name() == user and (before := op.operand_source(0).get_defining_op()):
                if before.name() == "pd_op.abs":
                    op.operand(0).set_source(before.operand_source(0))
        return original(program, *args, **kwargs)

    setattr(module, name, wrong)


class Config(paddle.inference.Config):
    def __init__(self):
        super().__init__()
        deleted.clear()

    def delete_pass(self, name):
        super().delete_pass(name)
        deleted.add(name)


paddle.inference.Config = Config
plant(executor, "_add_pir_fetch_ops", "pd_op.sin")
plant(pir_partial_program, "apply_general_passes", "pd_op.sin")
plant(pir_io, "normalize_pir_program", "pd_op.tanh", lambda: "dead_code_elimination_pass" not in deleted)
"""


def node(op, *results, in_place=False, **args):
    return Call(op, catalogue.ops()[op].completed(args), results, in_place)


def floats(*shape, requires_grad=False):
    values = np.random.default_rng(shape).uniform(-1, 1, shape).astype("float32")
    return Tensor("float32", values, requires_grad=requires_grad)


def layer(rows, backward=False, **options):
    """A stored matrix and bias, on a dynamic number of rows."""
    return Case(
        {"x0": floats(rows, 4, requires_grad=backward), "x1": floats(4, 5), "x2": floats(5)},
        (
            node("matmul", "t1", x=Ref("x0"), other=Ref("x1")),
            node("add", "t2", x=Ref("t1"), other=Ref("x2")),
            node("relu", "t3", x=Ref("t2")),
        ),
        (0.5, -2.0, 1.0) * backward,
        outputs=("t3",),
        compile_options=CompileOptions(
            ("x1", "x2"), (Dimension((("x0", 0),), 3),), tuple(Choice(*option) for option in options.items())
        ),
    )


def examined(live_target, cases):
    with closing(Executor([live_target], CHECKS)) as executor:
        results = executor.examine_all({live_target.target: cases}, verify=True)
    assert len(results) == len(cases)
    return results


@pytest.mark.parametrize("mode", ["static", "to_static"])
@pytest.mark.parametrize("stored", [(), ("x1", "x2")])
def test_a_series_of_shapes_runs_forward_and_backward(live_target, mode, stored):
    cases = [layer(rows, backward=True) for rows in (3, 7, 1, 0)]
    cases = [replace(case, compile_options=replace(case.compile_options, stored=stored)) for case in cases]
    for result in examined(live_target(f"paddle/{mode}"), cases):
        assert result.verdict.status == "passed"
        assert result.outcome.gradients["x0"].shape == result.case.tensors["x0"].shape


def test_the_executors_of_past_programs_do_not_pile_up(live_target):
    static = live_target("paddle/static")
    before, threads = set(psutil.Process().children(recursive=True)), []
    with closing(Executor([static], CHECKS)) as executor:
        for rows in range(1, 121):
            case = replace(layer(rows, backward=True), compile_options=CompileOptions())
            assert executor.examine_all({static.target: [case]})[0].verdict.status == "passed"
            (worker,) = set(psutil.Process().children(recursive=True)) - before
            threads.append(worker.num_threads())
    assert max(threads) <= 24 * threads[0]


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        ({}, "constant_folding_pass", "onednn_placement_pass"),
        ({"onednn": True, "threads": 2}, "fc_onednn_enable_pass", "replace_fetch_with_shadow_output_pass"),
        ({"onednn": True, "fc_passes": False}, "onednn_placement_pass", "fc_onednn_enable_pass"),
        ({"onednn": True, "ir_optim": False}, "inplace_pass", "matmul_add_act_fuse_pass"),
        ({"without": ("inplace_pass",)}, "constant_folding_pass", "inplace_pass"),
    ],
)
def test_the_options_of_a_predictor_choose_its_passes(live_target, options, present, absent):
    predictor = live_target("paddle/inference")
    for result in examined(predictor, [layer(rows, **options) for rows in (3, 7, 1)]):
        assert result.verdict.status == "passed"
        assert present in result.outcome.passes and absent not in result.outcome.passes


def test_a_write_to_a_viewed_tensor_is_judged_under_to_static_alone(live_target):
    case = Case(
        {"x0": floats(2, 2)},
        (
            node("exp", "t1", x=Ref("x0")),
            node("transpose", "t2", x=Ref("t1"), dim0=0, dim1=1),
            node("setitem", in_place=True, x=Ref("t1"), key=(0,), value=9.0),
            node("sum", "t3", x=Ref("t2")),
        ),
        outputs=("t3",),
    )
    assert live_target("paddle/static").adapter.gap(case)
    (result,) = examined(live_target("paddle/to_static"), [case])
    assert result.verdict.failure.check == "forward" and not result.base_result


def test_a_dynamic_axis_is_not_split_by_size(live_target, call):
    case, adapter = call("split", x=[[1, 2], [3, 4]], size=1, dim=0), live_target("paddle/static").adapter
    along, across = (
        replace(case, compile_options=CompileOptions(dynamic=(Dimension((("x", n),), 2),))) for n in (0, 1)
    )
    assert adapter.gap(along) and not adapter.gap(across)


@pytest.mark.slow
def test_planted_miscompilations_are_found_and_shrunk(project):
    project.write("plant.py", PLANT)
    targets = [f"paddle/{mode}" for mode in ("static", "to_static", "inference")]
    report = project.fuzz(
        " ".join(f"--target {target}" for target in targets)
        + " --import plant.py --nodes 3-6 --op abs --op sin --op tanh --dtype float32 --check forward"
        " --option onednn=false",
        cases=600,
    )
    for target, op in zip(targets, ("abs+sin", "abs+sin", "abs+tanh"), strict=True):
        finding = next(
            finding for finding in report["findings"] if (finding["target"], finding["op"]) == (target, op)
        )
        assert finding["nodes"] <= 3
        done = project.reproduce(finding)
        assert done.returncode == 1 and "expected" in done.stdout + done.stderr
    assert finding["culprit"] == "dead_code_elimination_pass"


def test_a_build_without_an_ipu_is_refused(live_target):
    with pytest.raises(Unavailable, match="this build of Paddle has no IPU support"):
        live_target("paddle:ipu/static")
