# local_response_norm gives a wrong result (large values)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([[[[1000000.0]], [[1.0]]]], 'float32')
nodes = [make_node('LRN', ['0'], ['1'], alpha=0.0001, beta=0.75, bias=1.0, size=1)]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1, 2, 1, 1])]
outputs = [make_tensor_value_info('1', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['1'], {'0': x})
actual = np.asarray(result[0])
expected = np.array([[[[0.9999999925]], [[0.9999250065618985]]]])
bound = np.array([[[[3.33e-06]], [[1.02e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
