"""Graphs on a real framework: bounds, memory, shrinking and the stored form."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, graph
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.core.documents import Damaged
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import case_format
from fuzzops.execute.executor import Executor
from fuzzops.reference.expectation import Expectation, is_valid


def node(op, result="", **args):
    """Without a result it is in place. A string that is like a tensor's name refers to it."""
    given = {k: Ref(v) if isinstance(v, str) and v[1:].isdigit() else v for k, v in args.items()}
    return Call(op, catalogue.ops()[op].completed(given), tuple(result.split()), not result)


def of(values, *calls, outputs=None):
    x = Tensor("float32", np.array(values, "float32"))
    return Case({"x0": x}, calls, outputs=outputs or calls[-1].results)


def result(case):
    return Expectation(case, {}).outputs[0]


THIRD = (node("div", "t0", x="x0", other=3), node("mul", "t1", x="t0", other=3))


@pytest.mark.parametrize(
    "last",
    [
        node("floor", "t2", x="t1"),
        node("cast", "t2", x="t1", dtype="int32"),
        node("ge", "t2", x="t1", other=1),
    ],
)
def test_only_what_a_rounding_can_flip_is_undecided(last):
    assert (result(of([1, 1.5], *THIRD, last)).radius >= 1).tolist() == [True, False]


def test_an_argmax_is_undecided_only_at_a_near_tie():
    found = result(of([[1, 1.0000001, 0], [1, 2, 0]], *THIRD, node("argmax", "t2", x="t1", dim=1)))
    assert (np.isinf(found.radius).tolist(), found.value[1]) == ([True, False], 1)


def test_a_wave_is_undecided_where_its_operand_may_be_a_period_away():
    found = result(of([3.162e8, 2], node("add", "t0", x="x0", other=1), node("cos", "t1", x="t0")))
    assert np.isinf(found.radius).tolist() == [True, False]


def test_nothing_follows_from_results_in_any_order():
    calls = node("topk", "t0 t1", x="x0", k=2, sorted=False), node("add", "t2", x="t0", other=1)
    assert Expectation(of([1, 2, 3], *calls), {}).outputs is None


def test_a_write_to_a_view_of_a_0_d_tensor_keeps_its_rounding():
    case = of(1, node("unsqueeze", "t0", x="x0", dim=0), node("add", x="t0", other=0.1), outputs=("t0",))
    assert result(case).error[0] >= abs(float(np.float32(1.1)) - 1.1)


def test_an_error_grows_along_the_graph():
    cancelled = of([1e-3], node("add", "t0", x="x0", other=1000), node("sub", "t1", x="t0", other=1000))
    assert 6e-5 < result(cancelled).error[0] < 1e-3


@pytest.mark.parametrize(("terms", "bias"), [([4096, -4096], 1e-3), ([0.03] * 64, 2.0**20)])
def test_a_product_may_be_summed_onto_its_bias(terms, bias):
    values = {"x0": [terms], "x1": np.ones((len(terms), 1)), "x2": [bias]}
    tensors = {name: Tensor("float32", np.array(value, "float32")) for name, value in values.items()}
    calls = (node("matmul", "t0", x="x0", other="x1"), node("add", "t1", x="t0", other="x2"))
    found, fused = (
        result(Case(tensors, calls, outputs=("t1",))),
        np.cumsum([bias, *terms], dtype="float32")[-1],
    )
    assert 8 * 2.0**-23 * found.value < abs(fused - found.value) <= found.error


def test_a_write_shows_in_a_view_that_was_taken_before():
    calls = (
        node("transpose", "t0", x="x0", dim0=0, dim1=1),
        node("setitem", x="x0", key=(0,), value=9),
        node("sum", "t1", x="t0", dim=1),
    )
    assert result(of([[1, 1], [1, 2]], *calls)).value.tolist() == [10, 11]


def test_what_may_or_may_not_be_a_view_cannot_be_written():
    calls = (node("reshape", "t0", x="x0", shape=(2, 1)), node("neg", x="x0"))
    assert not is_valid(of([1, 2], *calls, outputs=("t0",)))


@pytest.mark.parametrize(("name", "is_writable"), [("t0", True), ("x0", True), ("x1", False), ("t1", False)])
def test_running_statistics_and_the_results_that_are_those_tensors_are_not_written_to(name, is_writable):
    ones = np.ones((2, 3), "float32")
    tensors = {"x0": Tensor("float32", ones), **dict.fromkeys(("x1", "x2"), Tensor("float32", ones[0]))}
    norm = node("batch_norm", "t0 t1 t2", x="x0", running_mean="x1", running_var="x2")
    calls = norm, node("setitem", x=name, key=(0,), value=3.0)
    assert is_valid(Case(tensors, calls, outputs=("t0", "t1"))) == is_writable


def test_the_shares_of_a_gradient_add_up(live_target):
    case = of([1, 2], node("mul", "t0", x="x0", other="x0"), node("add", "t1", x="t0", other="x0"))
    case = replace(case, upstream=(1.0,)).changed({"x0": replace(case.tensors["x0"], requires_grad=True)})
    assert Expectation(case, {}).gradients["x0"].value.tolist() == [3, 5]
    with closing(Executor([torch := live_target("torch")], CHECKS)) as executor:
        assert executor.examine(case, torch.target).verdict.status == "passed"


def test_a_refusal_for_a_probe_holds_in_a_graph_that_has_the_probe(call, live_target):
    selected = graph.as_graph(call("masked_select", x=[1], mask=[True]), 1)
    adapter, error = live_target("torch").adapter, "DynamicOutputShapeException: aten.masked_select.default"
    assert adapter.refusal(replace(selected, probe="metadata on fake tensors"), error)
    assert not adapter.refusal(selected, error)


def test_a_pack_is_judged_as_its_members_are(call):
    members = [call("exp", x=[1, 2]), call("sort", x=[2, 1])]
    pack = graph.union([graph.as_graph(member, len(Expectation(member, {}).outputs)) for member in members])
    alone = [ball.value.tolist() for member in members for ball in Expectation(member, {}).outputs]
    assert [ball.value.tolist() for ball in Expectation(pack, {}).outputs] == alone


@pytest.mark.slow
def test_eager_graphs_raise_no_alarm_of_their_own(project):
    report = project.fuzz("--target torch --nodes 2-10 --dtype float32", cases=900)
    assert [f["op"] for f in report["findings"] if f["nodes"] > 1] == []
    assert report["targets"][0]["graphs"]["passed"] > 750


STAGED = replace(
    of([1, 2], *THIRD, node("neg", x="t1"), outputs=("t1",)),
    compile_options=CompileOptions(
        (), (Dimension((("x0", 0),), 5),), (Choice("without", ("a",)), Choice("at", 1, "x0"))
    ),
)


def test_a_graph_is_stored_whole(tmp_path):
    read = case_format.decode(json.loads(json.dumps(case_format.encode(STAGED, {}))), tmp_path)
    assert (read.calls, read.outputs, read.compile_options) == (
        STAGED.calls,
        STAGED.outputs,
        STAGED.compile_options,
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"t0"', '"print(1)"', "must be called x0"),
        ('"outputs": ["t1"]', '"outputs": ["t7"]', "must be called x0"),
        ('"outputs": ["t1"]', '"outputs": []', '0 "outputs"'),
        ('"results": ["t1"]', '"results": ["t1", "t2"]', "number of results"),
        ('["x0", 0]', '["x0", 3]', "axis is out of range"),
        ('["x0", 0]', '["x9", 0]', "pairs of a tensor"),
        ('"first": 5', '"first": 99999999999', "past the limit"),
        ('"value": 1', '"value": {}', "plain value"),
        ('"other": 3', '"other": "3"', "wrong type"),
        ('"x": {"tensor": "t0"}', '"y": {"tensor": "t0"}', "mul takes x, other"),
    ],
)
def test_a_damaged_graph_is_refused_with_its_cause(tmp_path, old, new, cause):
    text = json.dumps(case_format.encode(STAGED, {}))
    assert old in text
    with pytest.raises(Damaged, match=cause):
        case_format.decode(json.loads(text.replace(old, new)), tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target torch/compil", "Did you mean 'compile'"),
        ("--target numpy --nodes 11", "from 1 to 10"),
        ("--target numpy --option threads=2", "no target has the option"),
        ("--target paddle/inference --option onednn=maybe", "unknown value of onednn"),
        ("--target numpy --pass a", "needs a target that runs passes"),
    ],
)
def test_wrong_usage_names_its_cause(project, options, cause):
    done = project("run", *options.split())
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_kernel_without_a_backward_passes_in_graphs(project):
    project.write(
        "mine.py",
        """
        import fuzzops, torch
        @fuzzops.kernel(like="relu", framework="torch", dtypes=["float32"])
        def relu(x):
            return torch.relu(x.detach())
        """,
    )
    report = project.fuzz("--target mine.py --nodes 2-3", cases=200)
    assert (report["findings"], report["targets"][0]["graphs"]["passed"] > 100) == ([], True)
