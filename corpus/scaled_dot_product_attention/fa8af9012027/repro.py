# scaled_dot_product_attention accepts an invalid shape (float64)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([[[[1.0]]]], 'float64')
key = np.array([[[[1.0], [1.0]]]], 'float64')
value = np.array([[[[1.0]]]], 'float64')
print('expected: an exception: there must be one value for each key')
try:
    nodes = [make_node('Attention', ['0', '1', '2'], ['3'], is_causal=0)]
    inputs = [
        make_tensor_value_info('0', TensorProto.DOUBLE, [1, 1, 1, 1]),
        make_tensor_value_info('1', TensorProto.DOUBLE, [1, 1, 2, 1]),
        make_tensor_value_info('2', TensorProto.DOUBLE, [1, 1, 1, 1]),
    ]
    outputs = [make_tensor_value_info('3', TensorProto.DOUBLE, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 23)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['3'], {'0': x, '1': key, '2': value})
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
