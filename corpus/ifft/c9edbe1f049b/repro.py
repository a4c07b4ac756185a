# ifft gives a wrong result (float64)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([1.0, 1.0, 1.0], 'float64')
nodes = [
    make_node('Unsqueeze', ['0', '1'], ['2']), make_node('DFT', ['2', '', '3'], ['4'], inverse=1),
]
inputs = [make_tensor_value_info('0', TensorProto.DOUBLE, [3])]
outputs = [make_tensor_value_info('4', TensorProto.DOUBLE, None)]
constants = [from_array(np.array([-1], 'int64'), '1'), from_array(np.array(-2, 'int64'), '3')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['4'], {'0': x})
result[0] = result[0].view(np.result_type(result[0], np.complex64))[..., 0]
actual = np.asarray(result[0])
expected = np.array([(1+0j), 0j, 0j])
bound = np.array([1.79e-15, 1.73e-15, 1.73e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
