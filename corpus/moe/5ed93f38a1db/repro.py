# moe raises Fail (an empty tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: [[0.0]]')
print('actual, when found: Fail: moe_helper.h:241 CheckInputs inter_size must be positive, got 0.', flush=True)
x = np.array([[1.0]], 'float32')
router_logits = np.array([[1.0]], 'float32')
w1 = np.zeros((1, 0, 1), 'float32')
w2 = np.zeros((1, 1, 0), 'float32')
nodes = [make_node('MoE', ['0', '1', '2', '', '3'], ['4'], activation_type='silu', k=1, normalize_routing_weights=0, domain='com.microsoft')]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1, 0, 1]),
    make_tensor_value_info('3', TensorProto.FLOAT, [1, 1, 0]),
]
outputs = [make_tensor_value_info('4', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22), make_opsetid('com.microsoft', 1)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['4'], {'0': x, '1': router_logits, '2': w1, '3': w2})
print('actual:', np.asarray(result[0]))
