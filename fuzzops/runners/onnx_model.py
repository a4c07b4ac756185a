"""A saved ONNX model under ONNX Runtime on the CPU. `fuzzops.models.service` has the contract."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime

_INFO = 1
_FLOATS = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT16)
_RANDOM = ("Random", "Multinomial", "Bernoulli", "Sampling")


def _graphs(graph: Any) -> Iterator[Any]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            for inner in (attribute.g,) if attribute.HasField("g") else attribute.graphs:
                yield from _graphs(inner)


def _constants(model: Any) -> Iterator[tuple[str, Any]]:
    for graph in _graphs(model.graph):
        yield from ((tensor.name, tensor) for tensor in graph.initializer)
        for node in graph.node:
            if node.op_type == "Constant" and node.attribute[0].HasField("t"):
                yield node.output[0], node.attribute[0].t


def _attribute(node: Any, name: str) -> int:
    return next((int(attribute.i) for attribute in node.attribute if attribute.name == name), 0)


def _dtype(code: int) -> str:
    name = str(onnx.TensorProto.DataType.Name(code)).lower()
    return {"float": "float32", "double": "float64"}.get(name, name)


def _input(value: Any) -> tuple[str, str, Any]:
    if not value.type.HasField("tensor_type"):
        return value.name, str(value.type.WhichOneof("value")).removesuffix("_type"), None
    tensor = value.type.tensor_type
    shape = [axis.dim_value if axis.dim_value > 0 else axis.dim_param for axis in tensor.shape.dim]
    return value.name, _dtype(tensor.elem_type), shape if tensor.HasField("shape") else None


def describe(files: Sequence[str]) -> dict[str, Any]:
    model = onnx.load(files[0], format="protobuf", load_external_data=False)
    if not model.graph.output:
        raise ValueError("it holds no graph")
    constants = dict(_constants(model))
    nodes = [node for owner in (*_graphs(model.graph), *model.functions) for node in owner.node]
    lookups = [node for node in nodes if node.op_type == "Gather" and node.input[0] in constants]
    casts = [_attribute(node, "to") for node in nodes if node.op_type == "Cast"]
    # Dropout's third input can switch training on.
    dropouts = [node for node in nodes if node.op_type == "Dropout" and node.input[2:] not in ([], [""])]
    training = [
        node.op_type
        for node in dropouts
        if node.input[2] not in constants or onnx.numpy_helper.to_array(constants[node.input[2]]).any()
    ]
    return {
        "inputs": [_input(value) for value in model.graph.input if value.name not in constants],
        "nodes": [(node.op_type, list(node.input), list(node.output)) for node in nodes],
        "tables": [(n.input[1], constants[n.input[0]].dims[_attribute(n, "axis")]) for n in lookups],
        "dtypes": {
            _dtype(code) for code in (*casts, *(constant.data_type for constant in constants.values()))
        },
        "random": [node.op_type for node in nodes if node.op_type.startswith(_RANDOM)] + training,
    }


def rewrite(files: Sequence[str], folder: str, change: Callable[[Any], Any]) -> list[str]:
    model = onnx.load(files[0], format="protobuf")
    for _, tensor in _constants(model):
        if tensor.data_type in _FLOATS:
            changed = change(onnx.numpy_helper.to_array(tensor))
            tensor.CopyFrom(onnx.numpy_helper.from_array(changed, tensor.name))
    path = os.path.join(folder, "model.onnx")
    # One protobuf holds at most 2 GiB.
    onnx.save(model, path, save_as_external_data=True, location="weights")
    return [path]


def load(files: Sequence[str], threads: int, without: Collection[str], level: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(
        onnxruntime.GraphOptimizationLevel, level, onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    )
    options.intra_op_num_threads = threads
    options.log_severity_level = _INFO
    return onnxruntime.InferenceSession(
        files[0], options, providers=["CPUExecutionProvider"], disabled_optimizers=set(without)
    )


def clone(session: Any) -> Any:
    """Threads share one session, as ONNX Runtime's manual tells them to."""
    return session


def _tensors(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, (list, dict)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _tensors(f"{name}[{key}]", member)
    elif value is not None:
        array = np.asarray(value)
        yield name, array.astype(str) if array.dtype == object else array


def run(session: Any, feed: dict[str, Any]) -> dict[str, Any]:
    results = zip(session.get_outputs(), session.run(None, feed), strict=True)
    return dict(pair for output, value in results for pair in _tensors(output.name, value))
