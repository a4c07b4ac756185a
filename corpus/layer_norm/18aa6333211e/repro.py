# layer_norm dies of an invalid memory access (blanks=True), after SkipLayerNormFusion
# Found by fuzzops on onnxruntime/optimised 1.32.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [0.0]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = np.array([1.0], 'float32')
nodes = [
    make_node('ConstantOfShape', ['1'], ['2'], value=from_array(np.array([1.0], 'float32'))),
    make_node('LayerNormalization', ['0', '2', ''], ['3'], axis=-1, epsilon=1e-05, stash_type=1),
]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1])]
outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
constants = [from_array(np.array([1], 'int64'), '1')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['3'], {'0': x})
print('actual:', np.asarray(result[0]))
