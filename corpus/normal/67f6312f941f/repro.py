# normal dies with SIGABRT (invalid range, negative values, std)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: an exception: a deviation is negative')
print("actual, when found: the process ends with SIGABRT: Assertion '_M_stddev > _RealType(0)' failed.", flush=True)
mean = np.array([1.0], 'float32')
try:
    nodes = [
        make_node('RandomNormalLike', ['0'], ['1'], scale=-1.0), make_node('Add', ['0', '1'], ['2']),
    ]
    inputs = [make_tensor_value_info('0', TensorProto.FLOAT, [1])]
    outputs = [make_tensor_value_info('2', TensorProto.FLOAT, None)]
    graph = make_graph(nodes, 'program', inputs, outputs)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 21)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['2'], {'0': mean})
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
