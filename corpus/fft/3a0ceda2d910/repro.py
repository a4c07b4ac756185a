# fft gives a wrong result
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([1.0, 1.0, 0.1, 0.1, 0.01, 0.01, 0.1, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')
nodes = [make_node('Unsqueeze', ['0', '1'], ['2']), make_node('DFT', ['2', '', '3'], ['4'])]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [14])]
outputs = [make_tensor_value_info('4', TensorProto.FLOAT, None)]
constants = [from_array(np.array([-1], 'int64'), '1'), from_array(np.array(-2, 'int64'), '3')]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['4'], {'0': x})
result[0] = result[0].view(np.result_type(result[0], np.complex64))[..., 0]
actual = np.asarray(result[0])
expected = np.array([(9.320000004023314+0j), (0.8870129474427356+3.7107706182223787j), (1.5622549033462076-0.8304413840873384j), (0.06306755733823369+0.21981388501920412j), (0.724704274700212-0.7680207474848921j), (-0.5000805055260275-0.3189251533499688j), (0.05304081994192348-0.4078740435644031j), (-0.8999999985098839+2.710505431213761e-20j), (0.05304081994192348+0.4078740435644031j), (-0.5000805055260275+0.3189251533499688j), (0.724704274700212+0.7680207474848921j), (0.06306755733823369-0.21981388501920412j), (1.5622549033462076+0.8304413840873384j), (0.8870129474427356-3.7107706182223787j)])
bound = np.array([1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05, 1.94e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
