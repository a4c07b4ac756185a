# grid_sample gives a wrong result (huge values)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([[[[1.0]]]], 'float32')
grid = np.array([[[[1e+20, 1.0]]]], 'float32')
nodes = [make_node('GridSample', ['0', '1'], ['2'], align_corners=0, mode='linear', padding_mode='zeros')]
inputs = [
    make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 1, 1]),
    make_tensor_value_info('1', TensorProto.FLOAT, [1, 1, 1, 2]),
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
result = session.run(['2'], {'0': x, '1': grid})
actual = np.asarray(result[0])
expected = np.array([[[[0.0]]]])
bound = np.array([[[[9.92e-37]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
