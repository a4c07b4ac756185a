# index_add raises RuntimeException (half precision)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: [2.0]')
print("actual, when found: RuntimeException: CPU execution provider: MLFloat16 data type is not supported with ScatterElements opset 16 when reduction is 'add'.", flush=True)
x = np.array([1.0], 'float16')
index = np.array([0], 'int64')
source = np.array([1.0], 'float16')
nodes = [
    make_node('Reshape', ['1', '3'], ['4']), make_node('Shape', ['2'], ['5']),
    make_node('Expand', ['4', '5'], ['6']),
    make_node('ScatterElements', ['0', '6', '2'], ['7'], axis=0, reduction='add'),
]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT16, [1]),
    make_tensor_value_info('1', TensorProto.INT64, [1]),
    make_tensor_value_info('2', TensorProto.FLOAT16, [1]),
]
outputs = [make_tensor_value_info('7', TensorProto.FLOAT16, None)]
constants = [from_array(np.array([-1], 'int64'), '3')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['7'], {'0': x, '1': index, '2': source})
print('actual:', np.asarray(result[0]))
