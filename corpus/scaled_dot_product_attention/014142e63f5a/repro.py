# scaled_dot_product_attention raises Fail (an empty tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: an empty float32 tensor of shape (1, 1, 1, 0)')
print('actual, when found: Fail: v_head_size > 0 was false. V head size must be greater than 0', flush=True)
x = np.array([[[[1.0]]]], 'float32')
key = np.array([[[[1.0]]]], 'float32')
value = np.zeros((1, 1, 1, 0), 'float32')
nodes = [make_node('Attention', ['0', '1', '2'], ['3'], is_causal=0)]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 1, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 1, 1, 1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1, 1, 1, 0]),
]
outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 23)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x, '1': key, '2': value})
print('actual:', np.asarray(result[0]))
