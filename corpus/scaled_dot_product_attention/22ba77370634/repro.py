# scaled_dot_product_attention raises Fail (attn_bias)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: [1.0, 1.0]')
print('actual, when found: Fail: attn_mask == nullptr || attn_mask->Shape()[attn_mask->Shape().NumDimensions() - 2] == Q->Shape()[2] was false. inconsistent q_sequence_length (between attn_mask and Q)', flush=True)
x = np.array([[[[1.0], [1.0]]]], 'float32')
key = np.array([[[[1.0], [1.0]]]], 'float32')
value = np.array([[[[1.0], [1.0]]]], 'float32')
attn_bias = np.array([[1.0, 1.0]], 'float32')
nodes = [make_node('Attention', ['0', '1', '2', '3'], ['4'], is_causal=0)]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 2, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 1, 2, 1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1, 1, 2, 1]),
    make_tensor_value_info('3', TensorProto.FLOAT, [1, 2]),
]
outputs = [make_tensor_value_info('4', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 23)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['4'], {'0': x, '1': key, '2': value, '3': attn_bias})
print('actual:', np.asarray(result[0]))
