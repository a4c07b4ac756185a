# baddbmm raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [2.0]')
print("actual, when found: ValueError: The dimension of input should be 3 or 2 but received input's shape: paddle.Size([1])", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
left = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
right = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = paddle.baddbmm(x, left, right, beta=1, alpha=1)
print('actual:', result.numpy())
