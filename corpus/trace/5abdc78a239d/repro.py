# trace gives a wrong result (huge values, int64)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([[9007199254740993]], 'int64')
nodes = [
    make_node('Transpose', ['0'], ['1'], perm=[0, 1]),
    make_node('Einsum', ['1'], ['2'], equation='...ii->...'),
]
inputs = [make_tensor_value_info('0', TensorProto.INT64, [1, 1])]
outputs = [make_tensor_value_info('2', TensorProto.INT64, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['2'], {'0': x})
actual = np.asarray(result[0])
expected = np.array(9007199254740993, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
