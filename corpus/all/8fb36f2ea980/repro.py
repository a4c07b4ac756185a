# all raises RuntimeException (an empty tensor)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: True')
print('actual, when found: RuntimeException: ReduceMin is not defined for empty set with bool type', flush=True)
x = np.zeros((0,), 'float32')
nodes = [make_node('Cast', ['0'], ['1'], to=9), make_node('ReduceMin', ['1'], ['2'], keepdims=0)]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [0])]
outputs = [make_tensor_value_info('2', TensorProto.BOOL, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['2'], {'0': x})
print('actual:', np.asarray(result[0]))
