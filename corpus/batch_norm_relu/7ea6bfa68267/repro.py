# batch_norm_relu gives a wrong result (training), after CommonSubexpressionElimination
# Found by fuzzops on onnxruntime/optimised 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([[[1.0, 1.0]]], 'float32')
nodes = [
    make_node('ConstantOfShape', ['1'], ['2'], value=from_array(np.array([1.0], 'float32'))),
    make_node('ConstantOfShape', ['3'], ['4'], value=from_array(np.array([0.0], 'float32'))),
    make_node('ConstantOfShape', ['5'], ['6'], value=from_array(np.array([0.0], 'float32'))),
    make_node('ConstantOfShape', ['7'], ['8'], value=from_array(np.array([1.0], 'float32'))),
    make_node('BatchNormalization', ['0', '2', '4', '6', '8'], ['9', '10', '11'], epsilon=1e-05, momentum=0.9, training_mode=1),
    make_node('Relu', ['9'], ['12']),
]
inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 2])]
outputs = [make_tensor_value_info('12', TensorProto.FLOAT, None)]
constants = [
    from_array(np.array([1], 'int64'), '1'), from_array(np.array([1], 'int64'), '3'),
    from_array(np.array([1], 'int64'), '5'), from_array(np.array([1], 'int64'), '7'),
]
graph = make_graph(nodes, 'program', inputs, outputs, constants)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['12'], {'0': x})
actual = np.asarray(result[0])
expected = np.array([[[0.0, 0.0]]])
bound = np.array([[[0.000303, 0.000303]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
