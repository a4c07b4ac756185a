# roi_pool gives a wrong result (8+ elements, infinity, int32 indices, negative values)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([[[[1.0]]], [[[1.0]]], [[[-np.inf]]]], 'float32')
boxes = np.full((5, 4), 0.0, 'float32')
boxes_num = np.array([2, 1, 2], 'int32')
nodes = [
    make_node('Cast', ['2'], ['3'], to=7), make_node('CumSum', ['3', '4'], ['5']),
    make_node('Shape', ['1'], ['6'], end=1), make_node('Squeeze', ['6'], ['7']),
    make_node('Range', ['8', '7', '9'], ['10']), make_node('Unsqueeze', ['10', '11'], ['12']),
    make_node('LessOrEqual', ['5', '12'], ['13']), make_node('Cast', ['13'], ['14'], to=7),
    make_node('ReduceSum', ['14', '15'], ['16'], keepdims=0),
    make_node('Cast', ['16'], ['17'], to=1), make_node('Unsqueeze', ['17', '18'], ['19']),
    make_node('Concat', ['19', '1'], ['20'], axis=1),
    make_node('MaxRoiPool', ['0', '20'], ['21'], pooled_shape=[1, 1], spatial_scale=1.0),
]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [3, 1, 1, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [5, 4]),
    make_tensor_value_info('2', TensorProto.INT32, [3]),
]
outputs = [make_tensor_value_info('21', TensorProto.FLOAT, None)]
constants = [
    from_array(np.array(0, 'int64'), '4'), from_array(np.array(0, 'int64'), '8'),
    from_array(np.array(1, 'int64'), '9'), from_array(np.array([1], 'int64'), '11'),
    from_array(np.array([1], 'int64'), '15'), from_array(np.array([1], 'int64'), '18'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 21)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['21'], {'0': x, '1': boxes, '2': boxes_num})
actual = np.asarray(result[0])
expected = np.array([[[[1.0]]], [[[1.0]]], [[[1.0]]], [[[-np.inf]]], [[[-np.inf]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
