# group_norm raises Fail (an empty tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: an empty float32 tensor of shape (0, 1)')
print('actual, when found: Fail: size != 0 && (input_shape_size % size) == 0 was false. The input tensor cannot be reshaped to the requested shape. Input shape:{0,1,1}, requested shape:{0,1,-1}', flush=True)
x = np.zeros((0, 1), 'float32')
nodes = [
    make_node('ConstantOfShape', ['1'], ['2'], value=from_array(np.array([1.0], 'float32'))),
    make_node('ConstantOfShape', ['3'], ['4'], value=from_array(np.array([0.0], 'float32'))),
    make_node('GroupNormalization', ['0', '2', '4'], ['5'], epsilon=1e-05, num_groups=1, stash_type=1),
]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [0, 1])]
outputs = [make_tensor_value_info('5', TensorProto.FLOAT, None)]
constants = [from_array(np.array([1], 'int64'), '1'), from_array(np.array([1], 'int64'), '3')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['5'], {'0': x})
print('actual:', np.asarray(result[0]))
