# bernoulli gives the same draw in every call (small values)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([1e-05], 'float32')
nodes = [make_node('Bernoulli', ['0'], ['1'])]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1])]
outputs = [make_tensor_value_info('1', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 21)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
draws = []
for _ in range(1024):
    result = session.run(['1'], {'0': x})
    draws.append(np.array(np.asarray(result[0]), float))
draws = np.array(draws)
hits = draws == 1
count = hits.sum()
actual, expected = count, (0, 6)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
