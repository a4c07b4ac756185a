# signbit raises AssertionError (dynamic shapes)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

def program(x):
    return (paddle.signbit(x),)

paddle.set_device('cpu')
print('expected: [False]')
print("actual, when found: AssertionError: Only one dimension value of 'shape' in reshape can be -1. But received shape[3] is also -1.", flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
first_x = paddle.to_tensor(np.array([[[[1.0, 1.0]], [[1.0, 1.0]]]], 'float32'))
compiled = paddle.jit.to_static(program, list(map(input_spec, [first_x], [{1: 0, 3: 0}])), full_graph=True)
compiled(first_x)
result = compiled(x)
print('actual:', result[0].numpy())
