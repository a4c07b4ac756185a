# einsum raises ValueError (y, y_labels)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The reduce dim index 1 should be in the range [ -dimension(X), dimension(X) ) which dimension = 2. But received dim index = 2.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
y = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = paddle.einsum('a,aab', x, y)
print('actual:', result.numpy())
