# lstm dies with SIGABRT (2+ params, an empty tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: an empty float32 tensor of shape (1, 0, 1)')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = np.zeros((1, 0, 1), 'float32')
hx = np.zeros((1, 0, 1), 'float32')
cx = np.zeros((1, 0, 1), 'float32')
params_0 = np.array([[1.0], [1.0], [1.0], [1.0]], 'float32')
params_1 = np.array([[1.0], [1.0], [1.0], [1.0]], 'float32')
nodes = [
    make_node('Gather', ['3', '5'], ['6']), make_node('Unsqueeze', ['6', '7'], ['8']),
    make_node('Concat', ['8'], ['9'], axis=0), make_node('Gather', ['4', '10'], ['11']),
    make_node('Unsqueeze', ['11', '12'], ['13']), make_node('Concat', ['13'], ['14'], axis=0),
    make_node('Slice', ['1', '15', '16', '17'], ['18']),
    make_node('Slice', ['2', '19', '20', '21'], ['22']),
    make_node('LSTM', ['0', '9', '14', '', '', '18', '22'], ['23', '24', '25'], direction='forward', hidden_size=1),
    make_node('Gather', ['23', '26'], ['27'], axis=1), make_node('Concat', ['27'], ['28'], axis=2),
    make_node('Concat', ['24'], ['29'], axis=0), make_node('Concat', ['25'], ['30'], axis=0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 0, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 0, 1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1, 0, 1]),
    make_tensor_value_info('3', TensorProto.FLOAT, [4, 1]),
    make_tensor_value_info('4', TensorProto.FLOAT, [4, 1]),
]
outputs = [
    make_tensor_value_info('28', TensorProto.FLOAT, None),
    make_tensor_value_info('29', TensorProto.FLOAT, None),
    make_tensor_value_info('30', TensorProto.FLOAT, None),
]
constants = [
    from_array(np.array([0, 3, 1, 2], 'int64'), '5'), from_array(np.array([0], 'int64'), '7'),
    from_array(np.array([0, 3, 1, 2], 'int64'), '10'), from_array(np.array([0], 'int64'), '12'),
    from_array(np.array([0], 'int64'), '15'), from_array(np.array([1], 'int64'), '16'),
    from_array(np.array([0], 'int64'), '17'), from_array(np.array([0], 'int64'), '19'),
    from_array(np.array([1], 'int64'), '20'), from_array(np.array([0], 'int64'), '21'),
    from_array(np.array(0, 'int64'), '26'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['28', '29', '30'], {'0': x, '1': hx, '2': cx, '3': params_0, '4': params_1})
print('actual:', np.asarray(result[0]))
