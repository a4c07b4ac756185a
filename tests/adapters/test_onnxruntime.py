"""The ONNX Runtime adapter, on the real runtime. Its spellings are tested with the catalogue."""

import re

import numpy as np
import onnx
import onnxruntime as ort
import pytest

from fuzzops.adapters.onnxruntime import ADAPTER
from fuzzops.adapters.onnxruntime.sessions import PASSES
from fuzzops.adapters.template import function
from fuzzops.runners import onnx_session
from fuzzops.runners.onnx_graph import microsoft, op
from fuzzops.runners.onnx_idioms import transformed

OPTIMISED = ADAPTER.modes["optimised"]
MATRIX = np.arange(-2, 2, dtype="float32").reshape(2, 2)

PLANT = """
import onnx
import onnxruntime as ort

class Session(ort.InferenceSession):
    def __init__(self, model, options, *args, disabled_optimizers=(), **more):
        optimises = options.graph_optimization_level != ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        if optimises and "ConstantFolding" not in disabled_optimizers:
            parsed = onnx.load_from_string(model)
            negated = {node.output[0] for node in parsed.graph.node if node.op_type == "Neg"}
            for node in parsed.graph.node:
                if node.op_type == "Abs" and node.input[0] in negated:
                    node.op_type = "Identity"
            model = parsed.SerializeToString()
        super().__init__(model, options, *args, disabled_optimizers=disabled_optimizers, **more)

ort.InferenceSession = Session
"""


def build(program, inputs, mode=OPTIMISED, **changes):
    variables = {"stored": (), "dynamic": [{}] * len(inputs), "device": "cpu"}
    variables |= {option.name: option.default for option in mode.options}
    variables |= changes | {"program": program, "inputs": inputs}
    return function(mode.build, vars(onnx_session), variables)(**variables)


@pytest.fixture
def options(monkeypatch):
    """The attributes put here are set on the options of every session."""
    chosen, session = {}, ort.InferenceSession

    def opened(model, options, *args, **more):
        for name, value in chosen.items():
            setattr(options, name, value)
        return session(model, options, *args, **more)

    monkeypatch.setattr(ort, "InferenceSession", opened)
    return chosen


def test_correct_graphs_raise_no_alarm(project):
    ops = "--op matmul --op add --op relu --op transpose --op flatten --op cat"
    report = project.fuzz(f"--target onnxruntime --target onnxruntime/optimised --nodes 2-6 {ops}", cases=300)
    assert report["findings"] == []
    assert [target["passed"] > 30 for target in report["targets"]] == [True, True]


def test_a_planted_miscompilation_is_shrunk_and_blamed_on_its_optimiser(project):
    project.write("plant.py", PLANT)
    ops = "--op neg --op abs --op add --dtype float32"
    report = project.fuzz(f"--target onnxruntime/optimised --import plant.py --nodes 3-6 {ops}", cases=300)
    finding = report["findings"][0]
    assert (finding["target"], finding["op"], finding["nodes"]) == ("onnxruntime/optimised", "neg+abs", 2)
    assert finding["culprit"] == "ConstantFolding"
    assert project.reproduce(finding).returncode == 1


@pytest.mark.parametrize("mode", ADAPTER.modes.values(), ids=ADAPTER.modes)
def test_one_session_takes_any_length_and_keeps_its_weights(mode):
    def program(x, weight):
        product = op.MatMul(x, weight)
        return op.Reshape(product, [1, *product.shape], allowzero=1), x, x

    compiled = build(program, [MATRIX, MATRIX], mode, stored=(1,), dynamic=[{0: 0}, {}])
    for length in (2, 5, 0):
        x = np.ones((length, 2), "float32")
        found = compiled(x, np.zeros_like(MATRIX))
        assert [result.tolist() for result in found] == [[(x @ MATRIX).tolist()], x.tolist(), x.tolist()]


@pytest.mark.parametrize(
    ("program", "fused", "guilty"),
    [
        (lambda x, w: (op.Add(op.MatMul(x, w), w),), "Gemm", "MatMulAddFusion"),
        (lambda x, w: (op.Relu(op.Gemm(x, w)),), "FusedGemm", "GemmActivationFusion"),
        (lambda x, _: (op.Mul(op.Div(1, x), op.Neg(x)),), "Mul", "DivMulFusion"),
    ],
)
def test_the_shortest_prefix_that_makes_a_change_ends_in_its_optimiser(
    options, tmp_path, program, fused, guilty
):
    options["optimized_model_filepath"] = str(tmp_path / "model.onnx")

    def is_there(count):
        build(program, [MATRIX, MATRIX], stored=(1,), without=PASSES[count:])
        return fused in [node.op_type for node in onnx.load(tmp_path / "model.onnx").graph.node]

    place = PASSES.index(guilty)
    assert is_there(0) == is_there(place) != is_there(place + 1) == is_there(len(PASSES))


def test_the_passes_are_listed_in_the_order_that_they_run(options, capfd):
    options["log_severity_level"] = 1

    def logged(without):
        build(lambda x: (op.Neg(x),), [MATRIX], without=without)
        names = re.findall(r"GraphTransformer (\w+) modified", capfd.readouterr().err)
        return [name for name in dict.fromkeys(names) if name in PASSES]

    every = logged(())
    assert len(every) > 25 and every == [name for name in PASSES if name in every]
    for without in (("ORT_ENABLE_EXTENDED",), ("ConstantFolding", "ORT_ENABLE_ALL"), PASSES):
        listed = function(OPTIMISED.passes, {}, ["without"])(without)
        assert logged(without) == [name for name in listed if name in every]


def test_a_missing_kernel_excuses_only_the_model_as_it_was_written(monkeypatch):
    def failure(x):
        with pytest.raises(Exception, match="NOT_IMPLEMENTED") as raised:
            build(lambda x: (op.Conv(x, x),), [x])
        return f"{raised.typename}: {raised.value}"

    image = np.ones((1, 1, 1))
    assert ADAPTER.has_no_kernel(failure(image), {"float64"})
    assert not ADAPTER.has_no_kernel(failure(image), {"float32"})

    class Widening(ort.InferenceSession):
        def __init__(self, model, options, *args, **more):
            parsed = onnx.load_from_string(model)
            if options.graph_optimization_level != ort.GraphOptimizationLevel.ORT_DISABLE_ALL:
                for value_info in (*parsed.graph.input, *parsed.graph.output):
                    value_info.type.tensor_type.elem_type = onnx.TensorProto.DOUBLE
            super().__init__(parsed.SerializeToString(), options, *args, **more)

    monkeypatch.setattr(ort, "InferenceSession", Widening)
    assert not ADAPTER.has_no_kernel(failure(image.astype("float32")))


@pytest.mark.skipif("CUDAExecutionProvider" in ort.get_available_providers(), reason="needs a CPU build")
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_session_for_cuda_never_runs_on_the_cpu():
    with pytest.raises(Exception, match="CPU"):
        build(lambda x: (op.Neg(x),), [MATRIX], device="cuda")
    with pytest.raises(RuntimeError, match="install onnxruntime-gpu"):
        onnx_session.require_cuda("cuda")


@pytest.mark.parametrize(
    ("program", "opsets"),
    [
        (lambda x: op.SpaceToDepth(x, blocksize=2), [("", 22)]),
        (lambda x: op.SpaceToDepth(x, blocksize=2, mode="CRD"), [("", 28)]),
        (lambda x: op.RandomUniformLike(x), [("", 21)]),
        (lambda x: op.Neg(microsoft("Inverse", x)), [("", 22), ("com.microsoft", 1)]),
    ],
)
def test_a_model_imports_the_opsets_that_its_nodes_need(program, opsets):
    image = MATRIX[None, None]
    assert onnx_session.listing(lambda x: [program(x)], [image], (), [{}], 22, False)["opsets"] == opsets


def test_the_pairs_of_a_transform_come_back_as_complex_numbers():
    signal = np.array([0, 1, 0, 0], "float32")
    (spectrum,) = build(lambda x: [transformed(x, None, -1)], [signal])(signal)
    assert spectrum.dtype == "complex64"
    np.testing.assert_allclose(spectrum, [1, -1j, -1, 1j], atol=1e-6)
