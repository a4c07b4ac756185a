# roi_align accepts an invalid count
# Found by fuzzops on onnxruntime 1.32.0. Exits with 0 once the bug is gone.
import numpy as np
import onnxruntime as ort
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx import TensorProto
from onnx.numpy_helper import from_array

x = np.array([[[[1.0]]]], 'float32')
boxes = np.array([[0.0, 0.0, 0.0, 0.0]], 'float32')
boxes_num = np.array([1], 'int64')
print('expected: an exception: the output must have a bin')
try:
    nodes = [
        make_node('Cast', ['2'], ['3'], to=7), make_node('CumSum', ['3', '4'], ['5']),
        make_node('Shape', ['1'], ['6'], end=1), make_node('Squeeze', ['6'], ['7']),
        make_node('Range', ['8', '7', '9'], ['10']), make_node('Unsqueeze', ['10', '11'], ['12']),
        make_node('LessOrEqual', ['5', '12'], ['13']), make_node('Cast', ['13'], ['14'], to=7),
        make_node('ReduceSum', ['14', '15'], ['16'], keepdims=0),
        make_node('RoiAlign', ['0', '1', '16'], ['17'], coordinate_transformation_mode='half_pixel', output_height=0, output_width=0, sampling_ratio=0, spatial_scale=1.0),
    ]
    inputs = [
        make_tensor_value_info('0', TensorProto.FLOAT, [1, 1, 1, 1]),
        make_tensor_value_info('1', TensorProto.FLOAT, [1, 4]),
        make_tensor_value_info('2', TensorProto.INT64, [1]),
    ]
    outputs = [make_tensor_value_info('17', TensorProto.FLOAT, None)]
    constants = [
        from_array(np.array(0, 'int64'), '4'), from_array(np.array(0, 'int64'), '8'),
        from_array(np.array(1, 'int64'), '9'), from_array(np.array([1], 'int64'), '11'),
        from_array(np.array([1], 'int64'), '15'),
    ]
    graph = make_graph(nodes, 'program', inputs, outputs, constants)
    model = make_model(graph, ir_version=10, opset_imports=[make_opsetid('', 21)])
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(
        model.SerializeToString(), options, ['CPUExecutionProvider'], enable_fallback=0,
    )
    result = session.run(['17'], {'0': x, '1': boxes, '2': boxes_num})
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
