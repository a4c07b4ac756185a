# scatter_reduce gives a wrong result (NaN, reduce=amax)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([np.nan], 'float32')
index = np.array([0], 'int64')
src = np.array([1.0], 'float32')
nodes = [make_node('ScatterElements', ['0', '1', '2'], ['3'], axis=0, reduction='max')]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1]),
    make_tensor_value_info('1', TensorProto.INT64, [1]),
    make_tensor_value_info('2', TensorProto.FLOAT, [1]),
]
outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x, '1': index, '2': src})
actual = np.asarray(result[0])
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
