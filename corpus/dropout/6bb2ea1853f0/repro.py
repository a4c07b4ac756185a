# dropout draws from the wrong distribution (p)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([1.0, 1.0], 'float32')
nodes = [make_node('Dropout', ['0', '1', '2'], ['3'])]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [2])]
outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
constants = [
    from_array(np.array(0.20000000298023224, 'float32'), '1'),
    from_array(np.array(True, 'bool'), '2'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
draws = []
for _ in range(1024):
    result = session.run(['3'], {'0': x})
    draws.append(np.array(np.asarray(result[0]), float))
draws = np.array(draws)
dropped = np.full((2,), 0.0)
dropped_bound = 0.0
shows = np.full((2,), True)
hits = (shows & (abs(draws - dropped) <= dropped_bound))
count = hits.sum()
actual, expected = count, (270, 562)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
