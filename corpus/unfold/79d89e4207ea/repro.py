# unfold raises Fail (zero size)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: an empty float32 tensor of shape (2, 0)')
print('actual, when found: Fail: Node () Op (UnfoldTensor) [ShapeInferenceError] size attribute in UnfoldTensor not positive and less than the dim size!', flush=True)
x = np.array([1.0], 'float32')
nodes = [make_node('UnfoldTensor', ['0'], ['1'], dim=0, size=0, step=1, domain='com.microsoft')]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1])]
outputs = [make_tensor_value_info('1', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22), make_opsetid('com.microsoft', 1)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['1'], {'0': x})
print('actual:', np.asarray(result[0]))
