"""Traces a program into one ONNX model, and runs it in a session of ONNX Runtime."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper

from fuzzops.runners.cuda_driver import driver_gpus
from fuzzops.runners.onnx_graph import Value, as_model, constant, op


def _session(model: Any, device: str, level: str = "ORT_DISABLE_ALL", disabled: Sequence[str] = ()) -> Any:
    options = ort.SessionOptions()
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, level)
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    provider, settings = "CPUExecutionProvider", {}
    if device != "cpu":
        provider, settings = "CUDAExecutionProvider", {"device_id": device[5:] or "0", "use_tf32": "0"}
        settings["cudnn_conv_algo_search"] = "HEURISTIC"
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    session = ort.InferenceSession(
        model.SerializeToString(),
        options,
        [provider],
        [settings],
        disabled_optimizers=disabled,
        enable_fallback=0,
    )
    if session.get_providers()[0] != provider:
        raise RuntimeError(f"the session has fallen back from {provider} to the CPU")
    return session


def optimising(level: str, disabled: Sequence[str] = ()) -> Callable[[Any, str], Any]:
    def open_session(model: Any, device: str) -> Any:
        try:
            return _session(model, device, level, disabled)
        except Exception as error:
            # A missing kernel is an excuse only if the model as it was written lacks one too.
            _session(model, device)
            raise RuntimeError(f"once optimised: {error}") from error

    return open_session


def _declared(
    inputs: Sequence[Any], stored: Sequence[int], dynamic: Sequence[dict[int, int]]
) -> tuple[list[Value], dict[int, Value]]:
    """A value for each input, and by their positions those that are no weights."""
    values, fed = [], {}
    for place, (array, axes) in enumerate(zip(inputs, dynamic, strict=True)):
        if place in stored:
            values.append(constant(array, array.dtype))
            continue
        shape = [f"n{axes[axis]}" if axis in axes else size for axis, size in enumerate(array.shape)]
        fed[place] = Value(helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(array.dtype), shape))
        values.append(fed[place])
    return values, fed


def _as_result(array: Any, value: Value) -> Any:
    return array.view(np.result_type(array, np.complex64))[..., 0] if value.is_complex else array


def traced(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Sequence[int],
    dynamic: Sequence[dict[int, int]],
    opset: int,
    blanks: bool,
    device: str,
    open_session: Callable[[Any, str], Any] = _session,
) -> Callable[..., list[Any]]:
    values, fed = _declared(inputs, stored, dynamic)
    results = program(*values)
    outputs = list(dict.fromkeys(results))
    session = open_session(as_model(list(fed.values()), outputs, opset, blanks), device)

    def run(*arrays: Any) -> list[Any]:
        found = session.run(None, {value.name: arrays[place] for place, value in fed.items()})
        return [_as_result(found[outputs.index(result)], result) for result in results]

    return run


def _plain(value: Any) -> Any:
    """Of an attribute or an initializer. A float attribute has 32 bits, and gets no more digits."""
    if isinstance(value, TensorProto):
        array = numpy_helper.to_array(value)
        return {"values": array.tolist(), "shape": array.shape, "dtype": array.dtype.name}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value.decode() if isinstance(value, bytes) else value


def listing(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Sequence[int],
    dynamic: Sequence[dict[int, int]],
    opset: int,
    blanks: bool,
) -> dict[str, Any]:
    """The model that `traced` runs, as plain data. A weight is given as its position among the inputs."""
    values, fed = _declared(inputs, stored, dynamic)
    results = program(*values)
    model = as_model(list(fed.values()), list(dict.fromkeys(results)), opset, blanks)
    weights = {values[place].name: place for place in stored}

    def described(info: Any) -> tuple[str, str, list[Any] | None]:
        kind = info.type.tensor_type
        shape = [dimension.dim_param or dimension.dim_value for dimension in kind.shape.dim]
        return info.name, TensorProto.DataType.Name(kind.elem_type), shape if kind.HasField("shape") else None

    def attributes(node: Any) -> dict[str, Any]:
        own = {attribute.name: _plain(helper.get_attribute_value(attribute)) for attribute in node.attribute}
        return own | {"domain": node.domain} if node.domain else own

    graph = model.graph
    return {
        "nodes": [(node.op_type, [*node.input], [*node.output], attributes(node)) for node in graph.node],
        "inputs": list(map(described, graph.input)),
        "outputs": list(map(described, graph.output)),
        "constants": {tensor.name: weights.get(tensor.name, _plain(tensor)) for tensor in graph.initializer},
        "results": [result.name for result in results],
        "complex": [place for place, result in enumerate(results) if result.is_complex],
        "opsets": [(imported.domain, imported.version) for imported in model.opset_import],
    }


def require_cuda(device: str) -> None:
    if not device.startswith("cuda"):
        raise RuntimeError(f"ONNX Runtime is run only on cpu and cuda, not on {device}")
    if "CUDAExecutionProvider" not in ort.get_available_providers():
        raise RuntimeError("this build has no CUDAExecutionProvider: install onnxruntime-gpu")
    # The loader does not find the CUDA and cuDNN that pip has installed. Old releases lack this remedy.
    if hasattr(ort, "preload_dlls"):
        ort.preload_dlls()
    _session(as_model([], [op.Neg(constant([1], "float32"))], 22), device)


def count_gpus() -> int:
    """Asked of the driver, since ONNX Runtime does not say."""
    if "CUDAExecutionProvider" not in ort.get_available_providers():
        return 0
    return driver_gpus()
