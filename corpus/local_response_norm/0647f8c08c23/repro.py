# local_response_norm raises Fail
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: [0.999925]')
print('actual, when found: Fail: X_shape.NumDimensions() == 4 was false.', flush=True)
x = np.array([[[1.0]]], 'float32')
nodes = [make_node('LRN', ['0'], ['1'], alpha=0.0001, beta=0.75, bias=1.0, size=1)]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 1])]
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
print('actual:', np.asarray(result[0]))
