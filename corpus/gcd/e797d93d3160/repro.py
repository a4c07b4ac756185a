# gcd raises ValueError (dynamic shapes, integers)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

def program(x, other):
    return (paddle.gcd(x, other),)

paddle.set_device('cpu')
print('expected: [1]')
print("actual, when found: ValueError: All elements in ``shape`` must be positive when it's a list or tuple", flush=True)
x = paddle.to_tensor(np.array([1], 'int32'))
other = paddle.to_tensor(np.array([1], 'int32'))
first_x = paddle.to_tensor(np.array([1, 1], 'int32'))
first_other = paddle.to_tensor(np.array([1, 1], 'int32'))
compiled = paddle.jit.to_static(program, list(map(input_spec, [first_x, first_other], [{0: 0}, {0: 0}])), full_graph=True)
compiled(first_x, first_other)
result = compiled(x, other)
print('actual:', result[0].numpy())
