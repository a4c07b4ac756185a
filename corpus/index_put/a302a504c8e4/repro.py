# index_put raises RuntimeException (a tensor in indices, accumulate, half precision)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: [2.0]')
print("actual, when found: RuntimeException: CPU execution provider: MLFloat16 data type is not supported with ScatterND opset 16 when reduction is 'add'.", flush=True)
x = np.array([1.0], 'float16')
indices_0 = np.array([0], 'int64')
values = np.array([1.0], 'float16')
nodes = [
    make_node('Max', ['1'], ['3']), make_node('Shape', ['3'], ['4']),
    make_node('Expand', ['1', '4'], ['5']), make_node('Unsqueeze', ['5', '6'], ['7']),
    make_node('Concat', ['7'], ['8'], axis=-1), make_node('Shape', ['0'], ['9'], start=1),
    make_node('Concat', ['4', '9'], ['10'], axis=0), make_node('Expand', ['2', '10'], ['11']),
    make_node('ScatterND', ['0', '8', '11'], ['12'], reduction='add'),
]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT16, [1]),
    make_tensor_value_info('1', TensorProto.INT64, [1]),
    make_tensor_value_info('2', TensorProto.FLOAT16, [1]),
]
outputs = [make_tensor_value_info('12', TensorProto.FLOAT16, None)]
constants = [from_array(np.array([-1], 'int64'), '6')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['12'], {'0': x, '1': indices_0, '2': values})
print('actual:', np.asarray(result[0]))
