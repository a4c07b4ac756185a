# quantize_per_channel accepts an invalid axis (axis)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

x = np.array([1.0], 'float32')
scales = np.array([1.0], 'float32')
print('expected: an exception: the axis is out of range')
try:
    nodes = [make_node('QuantizeLinear', ['0', '1'], ['2'], axis=1, output_dtype=3)]
    inputs = [
        make_tensor_value_info('0', TensorProto.FLOAT, [1]),
        make_tensor_value_info('1', TensorProto.FLOAT, [1]),
    ]
    outputs = [make_tensor_value_info('2', TensorProto.INT8, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 22)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': x, '1': scales})
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
