# ormqr raises AssertionError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [[-1.0], [-1.0]]')
print('actual, when found: AssertionError: The column dimension of x and the row dimension of y should be the same', flush=True)
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
tau = paddle.to_tensor(np.array([1.0], 'float32'))
other = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
result = paddle.linalg.ormqr(x, tau, other, True, False)
print('actual:', result.numpy())
