# quantile gives a wrong result (dynamic shapes, NaN)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

def program(x):
    return (paddle.quantile(x, 0.1, None, False, 'linear'),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([np.nan, 1.0], 'float32'))
first_x = paddle.to_tensor(np.array([np.nan, 1.0], 'float32'))
compiled = paddle.jit.to_static(program, list(map(input_spec, [first_x], [{0: 0}])), full_graph=True)
compiled(first_x)
result = compiled(x)
actual = result[0].numpy()
expected = np.array(np.nan)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
