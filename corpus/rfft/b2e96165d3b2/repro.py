# rfft raises Fail (an empty tensor, n)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

print('expected: [0j]')
print('actual, when found: Fail: dft.cc:476 discrete_fourier_transform DFT input signal dimension must be greater than zero when the output is non-empty.', flush=True)
x = np.zeros((0,), 'float32')
nodes = [
    make_node('Unsqueeze', ['0', '1'], ['2']), make_node('DFT', ['2', '3', '4'], ['5'], onesided=1),
]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [0])]
outputs = [make_tensor_value_info('5', TensorProto.FLOAT, None)]
constants = [
    from_array(np.array([-1], 'int64'), '1'), from_array(np.array(1, 'int64'), '3'),
    from_array(np.array(-2, 'int64'), '4'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['5'], {'0': x})
result[0] = result[0].view(np.result_type(result[0], np.complex64))[..., 0]
print('actual:', np.asarray(result[0]))
