# argmax gives a wrong result (NaN)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([1.0, np.nan], 'float32')
nodes = [make_node('Reshape', ['0', '1'], ['2']), make_node('ArgMax', ['2'], ['3'], keepdims=0)]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [2])]
outputs = [make_tensor_value_info('3', TensorProto.INT64, None)]
constants = [from_array(np.array([-1], 'int64'), '1')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x})
actual = np.asarray(result[0])
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
