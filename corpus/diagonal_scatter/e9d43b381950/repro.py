# diagonal_scatter raises AssertionError (an empty tensor, offset)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: AssertionError: the y shape should be [1, -1]', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
src = paddle.to_tensor(np.zeros((1, 0), 'float32'))
result = paddle.diagonal_scatter(x, src, 2, 0, 1)
print('actual:', result.numpy())
