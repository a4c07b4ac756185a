# int_mm gives a wrong result (an empty tensor, narrow integers), after earlier calls
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import contextlib
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([1], 'int32')
with contextlib.suppress(Exception):
    nodes = [make_node('DequantizeLinear', ['0', '1', '2'], ['3'])]
    inputs = [make_tensor_value_info('0', TensorProto.INT32, [1])]
    outputs = [make_tensor_value_info('3', TensorProto.FLOAT, None)]
    constants = [from_array(np.array(3.0, 'float32'), '1'), from_array(np.array(0, 'int32'), '2')]
    graph = make_graph(nodes, 'program', inputs, outputs, constants)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['3'], {'0': x})

x = np.array([[1]], 'int8')
other = np.array([[1]], 'int8')
with contextlib.suppress(Exception):
    nodes = [make_node('MatMulInteger', ['0', '1'], ['2'])]
    inputs = [
        make_tensor_value_info('0', TensorProto.INT8, [1, 1]),
        make_tensor_value_info('1', TensorProto.INT8, [1, 1]),
    ]
    outputs = [make_tensor_value_info('2', TensorProto.INT32, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': x, '1': other})

x = np.array([[1, 1]], 'int8')
other = np.array([[1], [1]], 'int8')
with contextlib.suppress(Exception):
    nodes = [make_node('MatMulInteger', ['0', '1'], ['2'])]
    inputs = [
        make_tensor_value_info('0', TensorProto.INT8, [1, 2]),
        make_tensor_value_info('1', TensorProto.INT8, [2, 1]),
    ]
    outputs = [make_tensor_value_info('2', TensorProto.INT32, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': x, '1': other})

x = np.array([[1]], 'uint8')
other = np.array([[1]], 'int8')
with contextlib.suppress(Exception):
    nodes = [make_node('MatMulInteger', ['0', '1'], ['2'])]
    inputs = [
        make_tensor_value_info('0', TensorProto.UINT8, [1, 1]),
        make_tensor_value_info('1', TensorProto.INT8, [1, 1]),
    ]
    outputs = [make_tensor_value_info('2', TensorProto.INT32, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': x, '1': other})

x = np.array([[1, 1], [1, 1]], 'int8')
other = np.array([[1, 1], [1, 1]], 'int8')
with contextlib.suppress(Exception):
    nodes = [make_node('MatMulInteger', ['0', '1'], ['2'])]
    inputs = [
        make_tensor_value_info('0', TensorProto.INT8, [2, 2]),
        make_tensor_value_info('1', TensorProto.INT8, [2, 2]),
    ]
    outputs = [make_tensor_value_info('2', TensorProto.INT32, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': x, '1': other})

x = np.zeros((1, 0), 'int8')
other = np.zeros((0, 1), 'int8')
nodes = [make_node('MatMulInteger', ['0', '1'], ['2'])]
inputs = [
    make_tensor_value_info('0', TensorProto.INT8, [1, 0]),
    make_tensor_value_info('1', TensorProto.INT8, [0, 1]),
]
outputs = [make_tensor_value_info('2', TensorProto.INT32, None)]
graph = make_graph(nodes, 'program', inputs, outputs)
model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.intra_op_num_threads = 1
session = ort.InferenceSession(
    model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
)
result = session.run(['2'], {'0': x, '1': other})
actual = np.asarray(result[0])
expected = np.array([[0]], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
