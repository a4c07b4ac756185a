# einsum raises AssertionError (negative y_labels, negative z_labels, y, z)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: AssertionError: length of shape and length of label must be the same, but received 2 != 1', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
y = paddle.to_tensor(np.array([1.0], 'float32'))
z = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.einsum('a,...,...a', x, y, z)
print('actual:', result.numpy())
