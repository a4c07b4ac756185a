# stft gives a wrong result (8+ elements, center, onesided, return_complex)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.full((1, 92), 1.0, 'float32')
x.flat[[87, 91]] = [10.0, 10.0]
x = x
nodes = [
    make_node('Unsqueeze', ['0', '1'], ['2']),
    make_node('STFT', ['2', '3', '', '4'], ['5'], onesided=0),
    make_node('Transpose', ['5'], ['6'], perm=[0, 2, 1, 3]),
]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1, 92])]
outputs = [make_tensor_value_info('6', TensorProto.FLOAT, None)]
constants = [
    from_array(np.array([2], 'int64'), '1'), from_array(np.array(23, 'int64'), '3'),
    from_array(np.array(92, 'int64'), '4'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['6'], {'0': x})
actual = np.asarray(result[0])
actual = actual.reshape(-1)[[3, 5, 10, 12, 33, 35, 40, 42]]
expected = np.array([3.6280982298209143, 6.905291340800694, 7.254848457203165, 4.114316373968708, 1.4134432871182603, 4.114316373968708, 9.5208787583921, 6.905291340800694])
bound = np.array([0.000455, 0.000455, 0.000455, 0.000455, 0.000455, 0.000455, 0.000455, 0.000455])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
