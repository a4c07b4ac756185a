# rfftn gives a result of the wrong shape (dynamic shapes, s)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

def program(x):
    return (paddle.fft.rfftn(x, (1,), None, 'backward'),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
first_x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
compiled = paddle.jit.to_static(program, list(map(input_spec, [first_x], [{1: 0}])), full_graph=True)
compiled(first_x)
result = compiled(x)
actual = (str(result[0].dtype).removeprefix('paddle.'), tuple(result[0].shape))
expected = ('complex64', (1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
