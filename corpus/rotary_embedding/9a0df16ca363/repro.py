# rotary_embedding raises RuntimeException (position_ids)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: [0.0, 2.0, 0.0, 2.0]')
print('actual, when found: RuntimeException: Updating cos_cache and sin_cache in RotaryEmbedding is not currently supported', flush=True)
x = np.array([[[[1.0, 1.0], [1.0, 1.0]]]], 'float32')
cos_cache = np.array([[1.0]], 'float32')
sin_cache = np.array([[1.0]], 'float32')
position_ids = np.array([[0, 0]], 'int64')
nodes = [make_node('RotaryEmbedding', ['0', '1', '2', '3'], ['4'], interleaved=0, num_heads=0, rotary_embedding_dim=0)]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 2, 2]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1, 1]),
    make_tensor_value_info('3', TensorProto.INT64, [1, 2]),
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
result = session.run(['4'], {'0': x, '1': cos_cache, '2': sin_cache, '3': position_ids})
print('actual:', np.asarray(result[0]))
