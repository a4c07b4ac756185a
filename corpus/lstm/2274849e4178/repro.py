# lstm raises RuntimeException (2+ params, 256+ elements, 3+ params, float64, has_biases)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: a float64 tensor of shape (1, 1, 9)')
print('actual, when found: RuntimeException: LSTM operator does not support double yet', flush=True)
x = np.array([[[1.0]]], 'float64')
hx = np.array([[[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]]], 'float64')
cx = np.array([[[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]]], 'float64')
params_0 = np.full((36, 1), 1.0, 'float64')
params_1 = np.full((36, 9), 1.0, 'float64')
params_2 = np.full((36,), 1.0, 'float64')
params_3 = np.full((36,), 1.0, 'float64')
nodes = [
    make_node('Gather', ['3', '7'], ['8']), make_node('Unsqueeze', ['8', '9'], ['10']),
    make_node('Concat', ['10'], ['11'], axis=0), make_node('Gather', ['4', '12'], ['13']),
    make_node('Unsqueeze', ['13', '14'], ['15']), make_node('Concat', ['15'], ['16'], axis=0),
    make_node('Gather', ['5', '17'], ['18']), make_node('Unsqueeze', ['18', '19'], ['20']),
    make_node('Concat', ['20'], ['21'], axis=0), make_node('Gather', ['6', '22'], ['23']),
    make_node('Unsqueeze', ['23', '24'], ['25']), make_node('Concat', ['25'], ['26'], axis=0),
    make_node('Concat', ['21', '26'], ['27'], axis=1),
    make_node('Slice', ['1', '28', '29', '30'], ['31']),
    make_node('Slice', ['2', '32', '33', '34'], ['35']),
    make_node('LSTM', ['0', '11', '16', '27', '', '31', '35'], ['36', '37', '38'], direction='forward', hidden_size=9),
    make_node('Gather', ['36', '39'], ['40'], axis=1), make_node('Concat', ['40'], ['41'], axis=2),
    make_node('Concat', ['37'], ['42'], axis=0), make_node('Concat', ['38'], ['43'], axis=0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.DOUBLE, [1, 1, 1]),
    make_tensor_value_info('1', TensorProto.DOUBLE, [1, 1, 9]),
    make_tensor_value_info('2', TensorProto.DOUBLE, [1, 1, 9]),
    make_tensor_value_info('3', TensorProto.DOUBLE, [36, 1]),
    make_tensor_value_info('4', TensorProto.DOUBLE, [36, 9]),
    make_tensor_value_info('5', TensorProto.DOUBLE, [36]),
    make_tensor_value_info('6', TensorProto.DOUBLE, [36]),
]
outputs = [
    make_tensor_value_info('41', TensorProto.DOUBLE, None),
    make_tensor_value_info('42', TensorProto.DOUBLE, None),
    make_tensor_value_info('43', TensorProto.DOUBLE, None),
]
constants = [
    from_array(np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 27, 28, 29, 30, 31, 32, 33, 34, 35, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26], 'int64'), '7'),
    from_array(np.array([0], 'int64'), '9'),
    from_array(np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 27, 28, 29, 30, 31, 32, 33, 34, 35, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26], 'int64'), '12'),
    from_array(np.array([0], 'int64'), '14'),
    from_array(np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 27, 28, 29, 30, 31, 32, 33, 34, 35, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26], 'int64'), '17'),
    from_array(np.array([0], 'int64'), '19'),
    from_array(np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 27, 28, 29, 30, 31, 32, 33, 34, 35, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26], 'int64'), '22'),
    from_array(np.array([0], 'int64'), '24'), from_array(np.array([0], 'int64'), '28'),
    from_array(np.array([1], 'int64'), '29'), from_array(np.array([0], 'int64'), '30'),
    from_array(np.array([0], 'int64'), '32'), from_array(np.array([1], 'int64'), '33'),
    from_array(np.array([0], 'int64'), '34'), from_array(np.array(0, 'int64'), '39'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['41', '42', '43'], {
    '0': x, '1': hx, '2': cx, '3': params_0, '4': params_1, '5': params_2, '6': params_3,
})
print('actual:', np.asarray(result[0]))
