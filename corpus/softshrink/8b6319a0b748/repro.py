# softshrink gives a wrong result (float64, lambd)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([2.0000001158063343], 'float64')
nodes = [
    make_node('IsNaN', ['0'], ['1']), make_node('Shrink', ['0'], ['2'], bias=2.0, lambd=2.0),
    make_node('Where', ['1', '0', '2'], ['3']),
]
inputs = [make_tensor_value_info('0', TensorProto.DOUBLE, [1])]
outputs = [make_tensor_value_info('3', TensorProto.DOUBLE, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x})
actual = np.asarray(result[0])
expected = np.array([1.1580633429986165e-07])
bound = np.array([2.58e-23])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
