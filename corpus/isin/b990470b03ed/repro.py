# isin raises ValueError (dynamic shapes)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

def program(x, test_elements):
    return (paddle.isin(x, test_elements, False, False),)

paddle.set_device('cpu')
print('expected: [True]')
print('actual, when found: ValueError: math domain error', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
test_elements = paddle.to_tensor(np.array([1.0], 'float32'))
first_x = paddle.to_tensor(np.array([[[1.0, 1.0]]], 'float32'))
first_test_elements = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, list(map(input_spec, [first_x, first_test_elements], [{2: 0}, {}])), full_graph=True)
compiled(first_x, first_test_elements)
result = compiled(x, test_elements)
print('actual:', result[0].numpy())
