"""The TensorFlow adapter, on the real framework. Its spellings are tested with the catalogue."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters.subnormals import FLUSHING
from fuzzops.adapters.tensorflow import ADAPTER
from fuzzops.checks.plain import NO_KERNEL
from fuzzops.checks.registry import CHECKS
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.execute.executor import Executor
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.graph_adapter import GraphAdapter

PLANT = """
from tensorflow.python.eager.polymorphic_function import transform

def drop_negation(graph):
    for op in graph.get_operations():
        if op.type == "Relu" and op.inputs[0].op.type == "Neg":
            op._update_input(0, op.inputs[0].op.inputs[0])

transform.FUNC_GRAPH_TRANSFORMS.append(drop_negation)
"""


@pytest.fixture(autouse=True)
def without_keras(monkeypatch):
    """TensorFlow then imports tf_keras, which is absent, in place of Keras, which takes seconds."""
    monkeypatch.setenv("TF_USE_LEGACY_KERAS", "1")


@pytest.fixture
def examine(live_target):
    def results(mode, cases):
        # One server takes every mode, which saves importing TensorFlow for each.
        started = live_target("tensorflow")
        target = replace(started.target, mode=mode)
        with closing(Executor([replace(started, target=target)], CHECKS)) as executor:
            return executor.examine_all({target: cases})

    return results


def test_a_strided_tensor_keeps_its_values(examine, call):
    plain = call("neg", of="bfloat16", x=[[1, 2, 3], [4, 5, 6]])
    (result,) = examine("eager", [plain.changed({"x": replace(plain.args["x"], strides=(1, 4), offset=3)})])
    assert result.outcome.outputs[0].values.tolist() == [[-1, -2, -3], [-4, -5, -6]]


def test_eager_has_dense_gradients_of_a_gather(examine, call):
    (result,) = examine("eager", [call("index_select", x=[1, 2, 3], dim=0, index=[2, 2], upstream=(5,))])
    assert result.outcome.gradients["x"].values.tolist() == [0, 0, 10]


@pytest.mark.parametrize("weights", ["constants", "variables"])
@pytest.mark.parametrize("mode", ["function", "xla"])
def test_a_compiled_program_and_its_backward_take_any_length(examine, call, mode, weights):
    case = call("linear", x=[[1, 2], [3, 4]], weight=[[1, -1], [2, 0], [0, 3]], upstream=(1,))
    compile_options = CompileOptions(("weight",), (Dimension((("x", 0),), 2),), (Choice("weights", weights),))
    results = examine(
        mode, [replace(case, compile_options=compile_options).with_lengths([n]) for n in (3, 0)]
    )
    assert [result.verdict.status for result in results] == ["passed", "passed"]
    assert [result.outcome.gradients["weight"].values[0].tolist() for result in results] == [[5, 8], [0, 0]]


def test_grappler_runs_unless_its_pass_is_left_out(examine, call):
    """Only its rewrite of `log(1 + x)` as `log1p(x)` keeps so small an x."""
    graph = Case(
        call("log", x=[1e-10]).tensors,
        (
            Call("add", {"x": Ref("x"), "other": 1.0, "alpha": 1}, ("y",)),
            Call("log", {"x": Ref("y")}, ("z",)),
        ),
        outputs=("z",),
    )
    without = CompileOptions(choices=(Choice("without", ("arithmetic_optimization",)),))
    results = examine("function", [graph, replace(graph, compile_options=without)])
    assert [result.outcome.outputs[0].values[0] > 0 for result in results] == [True, False]


@pytest.mark.parametrize(
    ("dtype", "x", "other", "flushed"),
    [
        ("float32", 1e-40, 1, True),
        ("float32", 1, 1e-40, True),
        ("float64", 1e-40, 1, False),
        ("float16", 1e-7, 1, False),
    ],
)
def test_only_subnormal_operands_may_be_flushed(call, dtype, x, other, flushed):
    case = call("mul", of=dtype, x=[x], other=other)
    assert ADAPTER.gap(case) is None
    assert bool(ADAPTER.leniency(FLUSHING, case, "cpu")) == flushed


def test_a_missing_kernel_must_be_for_a_dtype_of_the_call(examine, call):
    cases = [call("exp", of="int32", x=[1]), call("lgamma", of="bfloat16", x=[1])]
    for case, result in zip(cases, examine("eager", cases), strict=True):
        assert result.verdict == NO_KERNEL
        assert ADAPTER.has_no_kernel(result.outcome.fault.text, {case.args["x"].dtype})
        assert not ADAPTER.has_no_kernel(result.outcome.fault.text, {"float32", "int64"})


@pytest.mark.parametrize(
    ("op", "message", "is_refused"),
    [
        ("fmod", "LookupError: gradient registry has no entry for: TruncateMod", True),
        ("fmod", "LookupError: gradient registry has no entry for: Mul", False),
        ("add", "UnimplementedError: Broadcast between [2,1] and [1,2] is not supported yet.", True),
        ("add", "UnimplementedError: Cast float to half is not supported", False),
    ],
)
def test_only_the_known_limits_are_refusals(call, op, message, is_refused):
    x = np.ones((1,) * 6)
    assert bool(ADAPTER.refusal(call(op, x=x, other=x), message)) == is_refused


@pytest.mark.slow
def test_a_planted_miscompilation_is_shrunk_in_each_mode(project):
    project.write("plant.py", PLANT)
    targets = "--target tensorflow/function --target tensorflow/xla"
    ops = "--op neg --op relu --dtype float32 --check forward"
    report = project.fuzz(f"{targets} --import plant.py --nodes 3-6 {ops}", cases=80)
    found = {(finding["target"], finding["op"], finding["nodes"]) for finding in report["findings"]}
    assert found == {("tensorflow/function", "neg+relu", 2), ("tensorflow/xla", "neg+relu", 2)}
    # A failure whose reproducer passes is dropped, so these were seen to fail.
    assert all((project.folder / finding["repro"]).exists() for finding in report["findings"])


def test_the_calls_of_a_graph_get_the_dtypes_that_conventions_give(call):
    """A quotient of int32 is float64 here, and float32 in the catalogue."""
    tensors = {"x": call("neg", of="int32", x=[1]).args["x"], "y": call("neg", x=[1]).args["x"]}
    quotient = Call("div", {"x": Ref("x"), "other": 2, "rounding_mode": None}, ("q",))
    product, total = (
        Case(tensors, (quotient, Call(op, {"x": Ref("q"), **args}, ("z",))), outputs=("z",))
        for op, args in (("mul", {"other": Ref("y")}), ("cumsum", {"dim": 0, "dtype": None}))
    )
    adapter = GraphAdapter.of(ADAPTER)
    assert adapter.gap(product) == "there is no type promotion"
    assert adapter.gap(total) is None
    assert Expectation(total, adapter.reference_kwargs(total)).outputs[0].dtype == "float64"


def test_a_kernel_may_be_missing_for_the_dtype_that_a_convention_hands_on(examine, call):
    """The indices of a sort are int32 here, and int64 by the catalogue."""
    sort = call("sort", x=[2, 1])
    calls = replace(sort.calls[0], results=("t0", "t1")), Call("sin", {"x": Ref("t1")}, ("t2",))
    (result,) = examine("eager", [Case(sort.tensors, calls, outputs=("t2",))])
    assert result.verdict is NO_KERNEL
