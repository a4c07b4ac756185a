# hamming_window gives a wrong result (dtype: float64)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

nodes = [make_node('HammingWindow', ['0'], ['1'], output_datatype=11, periodic=1)]
inputs = []
outputs = [make_tensor_value_info('1', TensorProto.DOUBLE, None)]
constants = [from_array(np.array(2, 'int64'), '0')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['1'], {})
actual = np.asarray(result[0])
expected = np.array([0.08695652173913043, 1.0])
bound = np.array([2.15e-15, 2.35e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
