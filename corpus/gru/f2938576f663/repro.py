# gru raises RuntimeException (2+ params, float64)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: [0.9945837714808965]')
print('actual, when found: RuntimeException: GRU operator does not support double yet', flush=True)
x = np.array([[[1.0]]], 'float64')
hx = np.array([[[1.0]]], 'float64')
params_0 = np.array([[1.0], [1.0], [1.0]], 'float64')
params_1 = np.array([[1.0], [1.0], [1.0]], 'float64')
nodes = [
    make_node('Gather', ['2', '4'], ['5']), make_node('Unsqueeze', ['5', '6'], ['7']),
    make_node('Concat', ['7'], ['8'], axis=0), make_node('Gather', ['3', '9'], ['10']),
    make_node('Unsqueeze', ['10', '11'], ['12']), make_node('Concat', ['12'], ['13'], axis=0),
    make_node('Slice', ['1', '14', '15', '16'], ['17']),
    make_node('GRU', ['0', '8', '13', '', '', '17'], ['18', '19'], direction='forward', hidden_size=1, linear_before_reset=1),
    make_node('Gather', ['18', '20'], ['21'], axis=1), make_node('Concat', ['21'], ['22'], axis=2),
    make_node('Concat', ['19'], ['23'], axis=0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.DOUBLE, [1, 1, 1]),
    make_tensor_value_info('1', TensorProto.DOUBLE, [1, 1, 1]),
    make_tensor_value_info('2', TensorProto.DOUBLE, [3, 1]),
    make_tensor_value_info('3', TensorProto.DOUBLE, [3, 1]),
]
outputs = [
    make_tensor_value_info('22', TensorProto.DOUBLE, None),
    make_tensor_value_info('23', TensorProto.DOUBLE, None),
]
constants = [
    from_array(np.array([1, 0, 2], 'int64'), '4'), from_array(np.array([0], 'int64'), '6'),
    from_array(np.array([1, 0, 2], 'int64'), '9'), from_array(np.array([0], 'int64'), '11'),
    from_array(np.array([0], 'int64'), '14'), from_array(np.array([1], 'int64'), '15'),
    from_array(np.array([0], 'int64'), '16'), from_array(np.array(0, 'int64'), '20'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['22', '23'], {'0': x, '1': hx, '2': params_0, '3': params_1})
print('actual:', np.asarray(result[0]))
