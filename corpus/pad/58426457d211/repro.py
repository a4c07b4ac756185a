# pad raises Fail (a 0-d tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: 1.0')
print('actual, when found: Fail: data_rank > 0 was false. Input tensor has no dimensions', flush=True)
x = np.array(1.0, 'float32')
nodes = [make_node('Pad', ['0', '1', '2'], ['3'])]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [])]
outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
constants = [from_array(np.zeros((0,), 'int64'), '1'), from_array(np.array(0.0, 'float32'), '2')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x})
print('actual:', np.asarray(result[0]))
