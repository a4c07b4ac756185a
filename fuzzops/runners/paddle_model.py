"""A saved Paddle inference model under its predictor. `fuzzops.models.service` has the contract."""

import math
import os
import re
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import inference
from paddle.base.proto import framework_pb2

_OPTIONAL_PASSES = (
    "transfer_layout_pass",
    "common_subexpression_elimination_pass",
    "constant_folding_pass",
    "inplace_pass",
)
"""A .json model gets these even with `switch_ir_optim(False)`, unless they are deleted."""
_RANDOM = re.compile(r"rand|gaussian|uniform|bernoulli|multinomial|poisson|gumbel|top_p_sampling|exponential")


def _dtype(name: str) -> str:
    return name.lower().replace("fp", "float").replace("bf16", "bfloat16")


def _is_random(op: str, is_test: bool) -> bool:
    return bool(_RANDOM.search(op)) or (op in ("dropout", "rrelu") and not is_test)


def _operations(block: Any) -> Iterator[Any]:
    for op in block.ops:
        yield op
        for inner in op.blocks():
            yield from _operations(inner)


def _describe_pir(path: str) -> dict[str, Any]:
    program = paddle.static.Program()
    paddle.base.core.deserialize_pir_program(path, program)
    found: dict[str, Any] = {"inputs": [], "nodes": [], "tables": [], "dtypes": set(), "random": []}
    names: dict[int, str] = {}

    def named(values: Sequence[Any]) -> list[str]:
        return [names.get(value.id, f"%{value.id}") for value in values if value.initialized()]

    for op in _operations(program.global_block()):
        kind, operands = op.name().partition(".")[2].rstrip("_"), op.operands_source()
        tensors = [value for value in op.results() if value.initialized() and value.is_dense_tensor_type()]
        if kind in ("data", "feed"):
            names[tensors[0].id] = name = op.attrs()["name"]
            shape = [size if size > 0 else "" for size in tensors[0].shape]
            found["inputs"].append((name, _dtype(tensors[0].dtype.name), shape))
        if kind == "embedding":
            found["tables"].append((named(operands)[0], operands[1].shape[0]))
        if _is_random(kind, kind not in ("dropout", "rrelu") or op.attrs()["is_test"]):
            found["random"].append(kind)
        found["nodes"].append((kind, named(operands), named(tensors)))
        found["dtypes"] |= {_dtype(value.dtype.name) for value in tensors}
    return found | {"stored": any(kind == "parameter" for kind, _, _ in found["nodes"])}


def _describe_legacy(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        program = framework_pb2.ProgramDesc.FromString(file.read())
    # Paddle 3 renamed the field.
    field = (
        "dense_tensor" if "dense_tensor" in framework_pb2.VarType.DESCRIPTOR.fields_by_name else "lod_tensor"
    )
    variables = [
        variable for block in program.blocks for variable in block.vars if variable.type.HasField(field)
    ]
    tensors = {variable.name: getattr(variable.type, field).tensor for variable in variables}
    dtypes = {name: _dtype(framework_pb2.VarType.Type.Name(t.data_type)) for name, t in tensors.items()}
    found: dict[str, Any] = {"inputs": [], "nodes": [], "tables": [], "random": []}
    for op in (op for block in program.blocks for op in block.ops):
        slots = {slot.parameter: list(slot.arguments) for slot in op.inputs}
        outputs = [name for slot in op.outputs for name in slot.arguments]
        if op.type == "feed":
            shape = [size if size > 0 else "" for size in tensors[outputs[0]].dims]
            found["inputs"].append((outputs[0], dtypes[outputs[0]], shape))
        if op.type.startswith("lookup_table"):
            found["tables"].append((slots["Ids"][0], tensors[slots["W"][0]].dims[0]))
        if _is_random(op.type, any(attribute.name == "is_test" and attribute.b for attribute in op.attrs)):
            found["random"].append(op.type)
        found["nodes"].append((op.type, slots.get("X") or slots.get("Input", []), outputs))
    return found | {
        "dtypes": set(dtypes.values()),
        "stored": any(variable.persistable for variable in variables),
    }


def _weights(data: bytes | bytearray) -> Iterator[Any]:
    """Views of the tensors in a .pdiparams file, which is a header and raw values for each in turn."""
    position = 0
    while position < len(data):
        version, levels = struct.unpack_from("<IQ", data, position)
        if version:
            raise ValueError(f"there is no tensor at byte {position}")
        position += 12
        for _ in range(levels):
            position += 8 + struct.unpack_from("<Q", data, position)[0]
        length = struct.unpack_from("<4xI", data, position)[0]
        position += 8 + length
        tensor = framework_pb2.VarType.TensorDesc.FromString(bytes(data[position - length : position]))
        dtype = _dtype(framework_pb2.VarType.Type.Name(tensor.data_type))
        numpy_dtype = "uint16" if dtype == "bfloat16" else "uint8" if dtype.startswith("float8") else dtype
        values = np.frombuffer(data, numpy_dtype, math.prod(tensor.dims), position)
        position += values.nbytes
        yield values


def _read_weights(path: str) -> tuple[bytearray, list[Any]]:
    with open(path, "rb") as file:
        data = bytearray(file.read())
    try:
        return data, list(_weights(data))
    except Exception as error:
        raise ValueError(f"{os.path.basename(path)} is cut short, or is no file of weights") from error


def describe(files: Sequence[str]) -> dict[str, Any]:
    # Paddle would take the sizes in a damaged file at their word.
    for weights in files[1:]:
        _read_weights(weights)
    found = _describe_pir(files[0]) if files[0].endswith(".json") else _describe_legacy(files[0])
    # Paddle would run it on uninitialised memory.
    if found.pop("stored") and not files[1:]:
        raise FileNotFoundError(f"its weights are not in {os.path.splitext(files[0])[0]}.pdiparams")
    return found


def rewrite(files: Sequence[str], folder: str, change: Callable[[Any], Any]) -> list[str]:
    if not files[1:]:
        return list(files)
    data, weights = _read_weights(files[1])
    for values in weights:
        values[:] = change(values)
    path = os.path.join(folder, "model.pdiparams")
    with open(path, "wb") as file:
        file.write(data)
    return [files[0], path]


def load(files: Sequence[str], threads: int, without: Collection[str], optimise: bool, onednn: bool) -> Any:
    config = inference.Config(files[0], files[1] if files[1:] else "")
    config.disable_gpu()
    config.switch_ir_optim(optimise)
    config.set_cpu_math_library_num_threads(threads)
    if onednn:
        config.enable_onednn()
    else:
        config.disable_onednn()
    for name in without if optimise else _OPTIONAL_PASSES:
        config.delete_pass(name)
    return inference.create_predictor(config)


def clone(predictor: Any) -> Any:
    return predictor.clone()


def run(predictor: Any, feed: dict[str, Any]) -> dict[str, Any]:
    for name, values in feed.items():
        predictor.get_input_handle(name).copy_from_cpu(values)
    predictor.run()
    return {name: predictor.get_output_handle(name).copy_to_cpu() for name in predictor.get_output_names()}
