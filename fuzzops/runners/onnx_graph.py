"""Symbolic tensors, on which `op.Softmax(x, axis=1)` adds an ONNX node."""

from __future__ import annotations

import itertools
from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

NEWEST_OPSET = 28
MICROSOFT = "com.microsoft"
# ONNX Runtime has kernels for these only up to opset 21. Opset 22 adds nothing to them but bfloat16.
_OF_OLD_OPSET = {
    "RandomUniform",
    "RandomUniformLike",
    "RandomNormal",
    "RandomNormalLike",
    "Bernoulli",
    "Multinomial",
    "RoiAlign",
    "MaxRoiPool",
}
_OLD_OPSET = 21
# Names are bare numbers, which the symptom of an error leaves out.
_NAMES = map(str, itertools.count())


class Value:
    """An input, an initializer, or a result of the node `source`."""

    is_complex = False
    """Whether its last axis holds the real and imaginary parts of a result."""

    def __init__(self, kind: Any, source: Any = None, operands: Any = (), name: str = "") -> None:
        self.name, self.kind, self.source, self.operands = name or next(_NAMES), kind, source, operands
        self.dtype = helper.tensor_dtype_to_np_dtype(kind.tensor_type.elem_type).name
        self.ndim = len(kind.tensor_type.shape.dim)

    @property
    def shape(self) -> tuple[Any, ...]:
        """A length that is known only when the model runs is a vector of one element."""
        return tuple(
            dimension.dim_value
            if dimension.HasField("dim_value")
            else op.Shape(self, start=axis, end=axis + 1)
            for axis, dimension in enumerate(self.kind.tensor_type.shape.dim)
        )


def constant(data: Any, dtype: str | None = None) -> Any:
    """Numbers as an initializer, by default of int64. A list may hold lengths from `Value.shape`."""
    if data is None or isinstance(data, Value):
        return data
    if isinstance(data, (list, tuple)) and any(isinstance(operand, Value) for operand in data):
        return op.Concat(*(operand if isinstance(operand, Value) else [operand] for operand in data), axis=0)
    tensor = numpy_helper.from_array(np.array(data, dtype or "int64"), next(_NAMES))
    return Value(helper.make_tensor_type_proto(tensor.data_type, tensor.dims), tensor, name=tensor.name)


def _node(name: str, *given: Any, outputs: int | None = None, **attributes: Any) -> Any:
    """A number gets the dtype of the tensors that share its type in the operator's schema."""
    schema = onnx.defs.get_schema(name, NEWEST_OPSET)
    types = [formal.type_str for formal in schema.inputs + schema.inputs[-1:] * len(given)][: len(given)]
    bound = {
        kind: tensor.dtype for kind, tensor in zip(types, given, strict=True) if isinstance(tensor, Value)
    }
    inputs = [constant(operand, bound.get(kind)) for kind, operand in zip(types, given, strict=True)]
    names = [next(_NAMES) for _ in range(outputs or 1)]
    node = helper.make_node(
        name, [operand.name if operand else "" for operand in inputs], names, **attributes
    )
    operands = list(filter(None, inputs))
    kinds = onnx.shape_inference.infer_node_outputs(
        schema,
        node,
        {operand.name: operand.kind for operand in operands},
        {
            operand.name: operand.source
            for operand in operands
            if isinstance(operand.source, onnx.TensorProto)
        },
    )
    results = tuple(Value(kinds[name], node, operands, name) for name in names)
    return results if outputs else results[0]


class _Operators:
    def __getattr__(self, name: str) -> Any:
        return partial(_node, name)


op = _Operators()


def microsoft(
    name: str, x: Value, *others: Value | None, rank: int | None = None, **attributes: Any
) -> Value:
    """One of ONNX Runtime's own operators. Its result has the dtype of `x`, and its shape or else `rank`."""
    inputs, result = (x, *others), next(_NAMES)
    names = [operand.name if operand else "" for operand in inputs]
    node = helper.make_node(name, names, [result], domain=MICROSOFT, **attributes)
    element = x.kind.tensor_type.elem_type
    kind = x.kind if rank is None else helper.make_tensor_type_proto(element, [None] * rank)
    return Value(kind, node, list(filter(None, inputs)), result)


def _is_in(opset: int, node: onnx.NodeProto) -> bool:
    if not onnx.defs.has(node.op_type, opset):
        return False
    known = onnx.defs.get_schema(node.op_type, opset).attributes
    return all(attribute.name in known for attribute in node.attribute)


def _opsets(nodes: list[onnx.NodeProto], wanted: int) -> list[onnx.OperatorSetIdProto]:
    standard = [node for node in nodes if not node.domain]
    # In the old opset, ceil_mode means something else.
    rounds_up = any(one.name == "ceil_mode" and one.i for node in standard for one in node.attribute)
    is_old = any(node.op_type in _OF_OLD_OPSET for node in standard) and not rounds_up
    first = _OLD_OPSET if is_old else wanted
    fitting = (n for n in range(first, NEWEST_OPSET) if all(_is_in(n, node) for node in standard))
    opsets = [helper.make_opsetid("", next(fitting, NEWEST_OPSET))]
    return opsets if len(standard) == len(nodes) else [*opsets, helper.make_opsetid(MICROSOFT, 1)]


def as_model(inputs: list[Value], outputs: list[Value], opset: int, blanks: bool = False) -> onnx.ModelProto:
    """The opset is raised until it has all the nodes. `blanks` keeps absent last inputs, with no name."""
    sources: dict[int, Any] = {}

    def visit(value: Value) -> None:
        if id(value.source) not in sources:
            for operand in value.operands:
                visit(operand)
            sources[id(value.source)] = value.source

    for output in outputs:
        visit(output)
    nodes = [source for source in sources.values() if isinstance(source, onnx.NodeProto)]
    for node in nodes:
        while not blanks and node.input and not node.input[-1]:
            del node.input[-1]
    graph = helper.make_graph(
        nodes,
        "program",
        [helper.make_value_info(tensor.name, tensor.kind) for tensor in inputs],
        [
            helper.make_tensor_value_info(output.name, output.kind.tensor_type.elem_type, None)
            for output in outputs
        ],
        [source for source in sources.values() if isinstance(source, onnx.TensorProto)],
    )
    return helper.make_model(graph, ir_version=10, opset_imports=_opsets(nodes, opset))
