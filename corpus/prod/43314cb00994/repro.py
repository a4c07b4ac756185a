# prod gives a wrong result (integers, large values)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([255, 253, 1000, 253, 253, 255, 1000], 'int32')
nodes = [make_node('Cast', ['0'], ['1'], to=7), make_node('ReduceProd', ['1'], ['2'], keepdims=0)]
inputs = [make_tensor_value_info('0', TensorProto.INT32, [7])]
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
expected = np.array(1053032861925000000, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
