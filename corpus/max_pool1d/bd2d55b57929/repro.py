# max_pool1d gives a wrong result (NaN)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import itertools
from functools import partial
import onnx
from onnx import helper
from onnx import numpy_helper
import onnxruntime as ort

NEWEST_OPSET = 28
_NAMES = map(str, itertools.count())
class Value:

    def __init__(self, kind, source=None, operands=(), name=''):
        self.name, self.kind, self.source, self.operands = (name or next(_NAMES), kind, source, operands)
        self.dtype = helper.tensor_dtype_to_np_dtype(kind.tensor_type.elem_type).name
        self.ndim = len(kind.tensor_type.shape.dim)

    @property
    def shape(self):
        return tuple((each.dim_value if each.HasField('dim_value') else op.Shape(self, start=axis, end=axis + 1) for axis, each in enumerate(self.kind.tensor_type.shape.dim)))

def constant(data, dtype=None):
    if data is None or isinstance(data, Value):
        return data
    if isinstance(data, (list, tuple)) and any((isinstance(each, Value) for each in data)):
        return op.Concat(*(each if isinstance(each, Value) else [each] for each in data), axis=0)
    tensor = numpy_helper.from_array(np.array(data, dtype or 'int64'), next(_NAMES))
    return Value(helper.make_tensor_type_proto(tensor.data_type, tensor.dims), tensor, name=tensor.name)

def _node(name, *given, outputs=None, **attributes):
    schema = onnx.defs.get_schema(name, NEWEST_OPSET)
    types = [schema.inputs[min(place, len(schema.inputs) - 1)].type_str for place in range(len(given))]
    bound = {kind: each.dtype for kind, each in zip(types, given, strict=True) if isinstance(each, Value)}
    inputs = [constant(each, bound.get(kind)) for kind, each in zip(types, given, strict=True)]
    names = [next(_NAMES) for _ in range(outputs or 1)]
    node = helper.make_node(name, [each.name if each else '' for each in inputs], names, **attributes)
    operands = list(filter(None, inputs))
    kinds = onnx.shape_inference.infer_node_outputs(schema, node, {each.name: each.kind for each in operands}, {each.name: each.source for each in operands if isinstance(each.source, onnx.TensorProto)})
    results = tuple((Value(kinds[each], node, operands, each) for each in names))
    return results if outputs else results[0]

class _Operators:

    def __getattr__(self, name):
        return partial(_node, name)

op = _Operators()
def as_model(inputs, outputs, opset, blanks=False):
    sources = {}

    def visit(value):
        if id(value.source) not in sources:
            for operand in value.operands:
                visit(operand)
            sources[id(value.source)] = value.source
    for output in outputs:
        visit(output)
    nodes = [each for each in sources.values() if isinstance(each, onnx.NodeProto)]
    for node in nodes:
        while not blanks and (not node.input[-1]):
            del node.input[-1]
    graph = helper.make_graph(nodes, 'program', [helper.make_value_info(each.name, each.kind) for each in inputs], [helper.make_tensor_value_info(each.name, each.kind.tensor_type.elem_type, None) for each in outputs], [each for each in sources.values() if isinstance(each, onnx.TensorProto)])
    while not all((onnx.defs.has(node.op_type, opset) for node in nodes)):
        opset += 1
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid('', opset)])

def _session(model, device, level='ORT_DISABLE_ALL', disabled=()):
    options = ort.SessionOptions()
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, level)
    options.intra_op_num_threads, options.log_severity_level = (1, 4)
    provider, settings = ('CPUExecutionProvider', {})
    if device != 'cpu':
        provider, settings = ('CUDAExecutionProvider', {'device_id': device[5:] or '0', 'use_tf32': '0'})
        options.add_session_config_entry('session.disable_cpu_ep_fallback', '1')
    session = ort.InferenceSession(model.SerializeToString(), options, [provider], [settings], disabled_optimizers=disabled, enable_fallback=0)
    if session.get_providers()[0] != provider:
        raise RuntimeError(f'the session has fallen back from {provider} to the CPU')
    return session

def traced(program, inputs, stored, dynamic, opset, blanks, device, open_session=_session):
    values, fed = ([], {})
    for place, (array, axes) in enumerate(zip(inputs, dynamic, strict=True)):
        if place in stored:
            values.append(constant(array, array.dtype))
            continue
        shape = [f'n{axes[axis]}' if axis in axes else size for axis, size in enumerate(array.shape)]
        fed[place] = Value(helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(array.dtype), shape))
        values.append(fed[place])
    results = program(*values)
    outputs = list(dict.fromkeys(results))
    session = open_session(as_model(list(fed.values()), outputs, opset, blanks), device)

    def run(*arrays):
        found = session.run(None, {value.name: arrays[place] for place, value in fed.items()})
        return [found[outputs.index(result)] for result in results]
    return run

def program(x):
    return (op.MaxPool(x, kernel_shape=(1,), strides=(1,), pads=(0, 0), ceil_mode=0, dilations=(1,)),)

x = np.array([[[np.nan]]], 'float32')
compiled = traced(program, [x], (), [{}], 21, False, 'cpu')
result = compiled(x)
actual = np.asarray(result[0])
expected = np.array([[[np.nan]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
