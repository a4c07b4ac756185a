# dropout gives the same draw in every call
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import itertools
from functools import partial
import onnx
from onnx import helper, numpy_helper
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
        return tuple((dimension.dim_value if dimension.HasField('dim_value') else op.Shape(self, start=axis, end=axis + 1) for axis, dimension in enumerate(self.kind.tensor_type.shape.dim)))

def constant(data, dtype=None):
    if data is None or isinstance(data, Value):
        return data
    if isinstance(data, (list, tuple)) and any((isinstance(operand, Value) for operand in data)):
        return op.Concat(*(operand if isinstance(operand, Value) else [operand] for operand in data), axis=0)
    tensor = numpy_helper.from_array(np.array(data, dtype or 'int64'), next(_NAMES))
    return Value(helper.make_tensor_type_proto(tensor.data_type, tensor.dims), tensor, name=tensor.name)

def _node(name, *given, outputs=None, **attributes):
    schema = onnx.defs.get_schema(name, NEWEST_OPSET)
    types = [formal.type_str for formal in schema.inputs + schema.inputs[-1:] * len(given)][:len(given)]
    bound = {kind: tensor.dtype for kind, tensor in zip(types, given, strict=True) if isinstance(tensor, Value)}
    inputs = [constant(operand, bound.get(kind)) for kind, operand in zip(types, given, strict=True)]
    names = [next(_NAMES) for _ in range(outputs or 1)]
    node = helper.make_node(name, [operand.name if operand else '' for operand in inputs], names, **attributes)
    operands = list(filter(None, inputs))
    kinds = onnx.shape_inference.infer_node_outputs(
        schema, node, {operand.name: operand.kind for operand in operands},
        {operand.name: operand.source for operand in operands if isinstance(operand.source, onnx.TensorProto)},
    )
    results = tuple((Value(kinds[name], node, operands, name) for name in names))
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
    nodes = [source for source in sources.values() if isinstance(source, onnx.NodeProto)]
    for node in nodes:
        while not blanks and (not node.input[-1]):
            del node.input[-1]
    graph = helper.make_graph(
        nodes, 'program', [helper.make_value_info(tensor.name, tensor.kind) for tensor in inputs],
        [helper.make_tensor_value_info(output.name, output.kind.tensor_type.elem_type, None) for output in outputs],
        [source for source in sources.values() if isinstance(source, onnx.TensorProto)],
    )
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
        settings['cudnn_conv_algo_search'] = 'HEURISTIC'
        options.add_session_config_entry('session.disable_cpu_ep_fallback', '1')
    session = ort.InferenceSession(
        model.SerializeToString(), options, [provider], [settings], disabled_optimizers=disabled,
        enable_fallback=0,
    )
    if session.get_providers()[0] != provider:
        raise RuntimeError(f'the session has fallen back from {provider} to the CPU')
    return session

def _declared(inputs, stored, dynamic):
    values, fed = ([], {})
    for place, (array, axes) in enumerate(zip(inputs, dynamic, strict=True)):
        if place in stored:
            values.append(constant(array, array.dtype))
            continue
        shape = [f'n{axes[axis]}' if axis in axes else size for axis, size in enumerate(array.shape)]
        fed[place] = Value(helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(array.dtype), shape))
        values.append(fed[place])
    return (values, fed)

def traced(program, inputs, stored, dynamic, opset, blanks, device, open_session=_session):
    values, fed = _declared(inputs, stored, dynamic)
    results = program(*values)
    outputs = list(dict.fromkeys(results))
    session = open_session(as_model(list(fed.values()), outputs, opset, blanks), device)
    def run(*arrays):
        found = session.run(None, {value.name: arrays[place] for place, value in fed.items()})
        return [found[outputs.index(result)] for result in results]
    return run

def program(x):
    return (op.Dropout(x, constant(0.5, x.dtype), constant(True, 'bool')),)

x = np.array([1.0], 'float32')
compiled = traced(program, [x], (), [{}], 22, False, 'cpu')
draws = []
for seed in [1510831628, 1510831629]:
    for _ in range(512):
        result = compiled(x)
        draws.append(np.array(np.asarray(result[0]), float))
draws = np.array(draws)
dropped = np.full((1,), 0.0)
dropped_bound = 0.0
shows = np.full((1,), True)
hits = (shows & (abs(draws - dropped) <= dropped_bound))
count = hits.sum()
actual, expected = count, (383, 641)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
