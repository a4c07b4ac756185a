# gru dies with SIGABRT (2+ params, 3+ params, 8+ elements, an empty tensor, has_biases)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: an empty float32 tensor of shape (1, 0, 3)')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = np.zeros((1, 0, 1), 'float32')
hx = np.zeros((1, 0, 3), 'float32')
params_0 = np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32')
params_1 = np.full((9, 3), 1.0, 'float32')
params_2 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')
params_3 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')
nodes = [
    make_node('Gather', ['2', '6'], ['7']), make_node('Unsqueeze', ['7', '8'], ['9']),
    make_node('Concat', ['9'], ['10'], axis=0), make_node('Gather', ['3', '11'], ['12']),
    make_node('Unsqueeze', ['12', '13'], ['14']), make_node('Concat', ['14'], ['15'], axis=0),
    make_node('Gather', ['4', '16'], ['17']), make_node('Unsqueeze', ['17', '18'], ['19']),
    make_node('Concat', ['19'], ['20'], axis=0), make_node('Gather', ['5', '21'], ['22']),
    make_node('Unsqueeze', ['22', '23'], ['24']), make_node('Concat', ['24'], ['25'], axis=0),
    make_node('Concat', ['20', '25'], ['26'], axis=1),
    make_node('Slice', ['1', '27', '28', '29'], ['30']),
    make_node('GRU', ['0', '10', '15', '26', '', '30'], ['31', '32'], direction='forward', hidden_size=3, linear_before_reset=1),
    make_node('Gather', ['31', '33'], ['34'], axis=1), make_node('Concat', ['34'], ['35'], axis=2),
    make_node('Concat', ['32'], ['36'], axis=0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 0, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 0, 3]),
    make_tensor_value_info('2', TensorProto.FLOAT, [9, 1]),
    make_tensor_value_info('3', TensorProto.FLOAT, [9, 3]),
    make_tensor_value_info('4', TensorProto.FLOAT, [9]),
    make_tensor_value_info('5', TensorProto.FLOAT, [9]),
]
outputs = [
    make_tensor_value_info('35', TensorProto.FLOAT, None),
    make_tensor_value_info('36', TensorProto.FLOAT, None),
]
constants = [
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '6'),
    from_array(np.array([0], 'int64'), '8'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '11'),
    from_array(np.array([0], 'int64'), '13'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '16'),
    from_array(np.array([0], 'int64'), '18'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '21'),
    from_array(np.array([0], 'int64'), '23'), from_array(np.array([0], 'int64'), '27'),
    from_array(np.array([1], 'int64'), '28'), from_array(np.array([0], 'int64'), '29'),
    from_array(np.array(0, 'int64'), '33'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['35', '36'], {
    '0': x, '1': hx, '2': params_0, '3': params_1, '4': params_2, '5': params_3,
})
print('actual:', np.asarray(result[0]))
