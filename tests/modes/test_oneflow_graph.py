"""nn.Graph, on the real framework."""

import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import fuzzops
from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.compile_options import Choice, CompileOptions
from fuzzops.core.tensor import Tensor
from fuzzops.execute import environments
from fuzzops.execute.executor import Executor

WRONG_PASS = """
import oneflow as flow
from oneflow.core.job.job_pb2 import Job

graphs = flow._oneflow_internal.nn.graph
right = graphs.CNNGraph


def wrong(name, text, *rest):
    job = Job.FromString(text)
    kinds = {op.name: op.user_conf.op_type_name for op in job.net.op}
    for op in job.net.op:
        if kinds[op.name] == "relu" and kinds[op.user_conf.input["x"].s[0].split("/")[0]] == "negative":
            op.user_conf.op_type_name = "abs"
    return right(name, job.SerializeToString(), *rest)


graphs.CNNGraph = wrong
"""

FUSED = """
import oneflow as flow
from fuzzops.runners.oneflow_graph import Graph

x = flow.ones(2, 2)
for switches in ([], ["allow_fuse_add_to_output"]):
    graph = Graph(lambda x, y: (flow.matmul(x, x) + y,), [x, x], (), (), switches, 0)
    graph.run(x, x)
    print(*(op.user_conf.op_type_name for op in graph._full_job_proto.net.op if op.HasField("user_conf")))
"""


@pytest.fixture(scope="module")
def started(live_target):
    live_target("oneflow")
    return live_target("oneflow/graph")


@pytest.fixture(scope="module")
def in_graph(started):
    """On a busy machine any graph may die of a race in OneFlow. As in a run, a death must repeat."""

    def examine(case):
        result = executor.examine(case, started.target)
        if result.outcome.fault and result.outcome.fault.kind == "death":
            return executor.examine(case, started.target, fresh=True)
        return result

    with closing(Executor([started], CHECKS)) as executor:
        yield examine


def layer(seed, **options):
    """A stored matrix, an addition that it can absorb, and two outputs."""
    rng = np.random.default_rng(seed)
    x0, x2 = (Tensor("float32", rng.random((3, 4), "float32"), requires_grad=True) for _ in range(2))
    calls = (("matmul", "t1", "x0", "x1"), ("add", "t2", "t1", "x2"), ("mul", "t3", "t2", "x0"))
    return Case(
        {"x0": x0, "x1": Tensor("float32", np.arange(16, dtype="float32").reshape(4, 4)), "x2": x2},
        tuple(
            Call(op, catalogue.ops()[op].completed({"x": Ref(x), "other": Ref(other)}), (result,))
            for op, result, x, other in calls
        ),
        (0.5, -2.0, 1.0),
        outputs=("t2", "t3"),
        compile_options=CompileOptions(("x1",), choices=tuple(Choice(*option) for option in options.items())),
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"fuse_cast_scale": True, "fuse_add_to_output": True, "compress_memory": True}, {"mlir": 3}],
)
def test_one_graph_takes_many_inputs_forward_and_backward(in_graph, options):
    for seed in range(3):
        result = in_graph(layer(seed, **options))
        assert result.verdict.status == "passed"
        assert list(result.outcome.gradients) == ["x0", "x2"]


def test_a_shape_that_depends_on_data_is_refused(in_graph, call):
    assert "cannot depend on data" in in_graph(call("argwhere", x=[0, 2])).verdict.reason
    assert "cannot read" in in_graph(call("equal", x=[1], other=[2])).verdict.reason


def test_one_op_stands_for_all_where_a_strided_input_is_mishandled(started, call):
    assert not started.adapter.gap(call("abs", x=[]))
    strided = {"x": Tensor("float32", np.ones(2, "float32"), (2,))}
    as_is = CompileOptions(choices=(Choice("as_is", True, "x"),))
    assert not started.adapter.gap(Case.of("abs", strided))
    assert started.adapter.gap(replace(Case.of("abs", strided), compile_options=as_is))
    assert not started.adapter.gap(replace(Case.of("neg", strided), compile_options=as_is))


def test_a_switch_changes_the_graph(started, tmp_path):
    python = environments.interpreter("oneflow", "")
    (tmp_path / "fuzzops").symlink_to(Path(fuzzops.__file__).parent)
    done = subprocess.run([python, "-c", FUSED], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-2:] == ["matmul add_n", "matmul"]


@pytest.mark.slow
def test_a_wrong_pass_is_found_and_shrunk(started, project):
    project.write("plant.py", WRONG_PASS)
    report = project.fuzz(
        "--target oneflow/graph --import plant.py --nodes 3-6 --op neg --op relu --dtype float32"
        " --check forward --option mlir=0 --option as_is=false",
        cases=36,
    )
    finding = next(finding for finding in report["findings"] if finding["op"] == "neg+relu")
    assert (finding["target"], finding["nodes"]) == ("oneflow/graph", 2)
    assert finding["others"]["oneflow"].endswith("(right)")
    done = project.reproduce(finding, environments.interpreter("oneflow", ""))
    assert done.returncode == 1 and "expected" in done.stdout + done.stderr
