# gru raises RuntimeException (2+ params, 3+ params, 8+ elements, bidirectional, float64, has_biases)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: [0.9999999690085286, 0.9999999690085286, 0.9999999690085286, 0.9999999690085286, 0.9999999690085286, 0.9999999690085286]')
print('actual, when found: RuntimeException: GRU operator does not support double yet', flush=True)
x = np.array([[[1.0]]], 'float64')
hx = np.array([[[1.0, 1.0, 1.0]], [[1.0, 1.0, 1.0]]], 'float64')
params_0 = np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float64')
params_1 = np.full((9, 3), 1.0, 'float64')
params_2 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float64')
params_3 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float64')
params_4 = np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float64')
params_5 = np.full((9, 3), 1.0, 'float64')
params_6 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float64')
params_7 = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float64')
nodes = [
    make_node('Gather', ['2', '10'], ['11']), make_node('Unsqueeze', ['11', '12'], ['13']),
    make_node('Gather', ['6', '14'], ['15']), make_node('Unsqueeze', ['15', '16'], ['17']),
    make_node('Concat', ['13', '17'], ['18'], axis=0), make_node('Gather', ['3', '19'], ['20']),
    make_node('Unsqueeze', ['20', '21'], ['22']), make_node('Gather', ['7', '23'], ['24']),
    make_node('Unsqueeze', ['24', '25'], ['26']), make_node('Concat', ['22', '26'], ['27'], axis=0),
    make_node('Gather', ['4', '28'], ['29']), make_node('Unsqueeze', ['29', '30'], ['31']),
    make_node('Gather', ['8', '32'], ['33']), make_node('Unsqueeze', ['33', '34'], ['35']),
    make_node('Concat', ['31', '35'], ['36'], axis=0), make_node('Gather', ['5', '37'], ['38']),
    make_node('Unsqueeze', ['38', '39'], ['40']), make_node('Gather', ['9', '41'], ['42']),
    make_node('Unsqueeze', ['42', '43'], ['44']), make_node('Concat', ['40', '44'], ['45'], axis=0),
    make_node('Concat', ['36', '45'], ['46'], axis=1),
    make_node('Slice', ['1', '47', '48', '49'], ['50']),
    make_node('GRU', ['0', '18', '27', '46', '', '50'], ['51', '52'], direction='bidirectional', hidden_size=3, linear_before_reset=1),
    make_node('Gather', ['51', '53'], ['54'], axis=1),
    make_node('Gather', ['51', '55'], ['56'], axis=1),
    make_node('Concat', ['54', '56'], ['57'], axis=2), make_node('Concat', ['52'], ['58'], axis=0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.DOUBLE, [1, 1, 1]),
    make_tensor_value_info('1', TensorProto.DOUBLE, [2, 1, 3]),
    make_tensor_value_info('2', TensorProto.DOUBLE, [9, 1]),
    make_tensor_value_info('3', TensorProto.DOUBLE, [9, 3]),
    make_tensor_value_info('4', TensorProto.DOUBLE, [9]),
    make_tensor_value_info('5', TensorProto.DOUBLE, [9]),
    make_tensor_value_info('6', TensorProto.DOUBLE, [9, 1]),
    make_tensor_value_info('7', TensorProto.DOUBLE, [9, 3]),
    make_tensor_value_info('8', TensorProto.DOUBLE, [9]),
    make_tensor_value_info('9', TensorProto.DOUBLE, [9]),
]
outputs = [
    make_tensor_value_info('57', TensorProto.DOUBLE, None),
    make_tensor_value_info('58', TensorProto.DOUBLE, None),
]
constants = [
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '10'),
    from_array(np.array([0], 'int64'), '12'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '14'),
    from_array(np.array([0], 'int64'), '16'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '19'),
    from_array(np.array([0], 'int64'), '21'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '23'),
    from_array(np.array([0], 'int64'), '25'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '28'),
    from_array(np.array([0], 'int64'), '30'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '32'),
    from_array(np.array([0], 'int64'), '34'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '37'),
    from_array(np.array([0], 'int64'), '39'),
    from_array(np.array([3, 4, 5, 0, 1, 2, 6, 7, 8], 'int64'), '41'),
    from_array(np.array([0], 'int64'), '43'), from_array(np.array([0], 'int64'), '47'),
    from_array(np.array([2], 'int64'), '48'), from_array(np.array([0], 'int64'), '49'),
    from_array(np.array(0, 'int64'), '53'), from_array(np.array(1, 'int64'), '55'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['57', '58'], {
    '0': x, '1': hx, '2': params_0, '3': params_1, '4': params_2, '5': params_3, '6': params_4,
    '7': params_5, '8': params_6, '9': params_7,
})
print('actual:', np.asarray(result[0]))
