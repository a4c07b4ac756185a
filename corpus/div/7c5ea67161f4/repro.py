# div dies with SIGFPE (huge values, integers, negative values, rounding_mode=trunc)
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto

print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = np.array([-2147483648], 'int32')
other = np.array([-1], 'int32')
try:
    nodes = [make_node('Div', ['0', '1'], ['2'])]
    inputs = [
        make_tensor_value_info('0', TensorProto.INT32, [1]),
        make_tensor_value_info('1', TensorProto.INT32, [1]),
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
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
