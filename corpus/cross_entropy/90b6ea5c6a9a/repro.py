# cross_entropy raises Fail (an empty tensor, target)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: Fail: Node () Op (Reshape) [ShapeInferenceError] Invalid Target shape product of 0. Product cannot be 0 in combination with -1', flush=True)
x = np.zeros((0, 1), 'float32')
target = np.zeros((0,), 'int64')
nodes = [make_node('SoftmaxCrossEntropyLoss', ['0', '1'], ['2'], ignore_index=-100, reduction='none')]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [0, 1]),
    make_tensor_value_info('1', TensorProto.INT64, [0]),
]
outputs = [make_tensor_value_info('2', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['2'], {'0': x, '1': target})
print('actual:', np.asarray(result[0]))
