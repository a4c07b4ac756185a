# scatter_nd_add raises ValueError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 1, 2, 0)')
print('actual, when found: ValueError: (InvalidArgument) Broadcast dimension mismatch. Operands could not be broadcast together with the shape of X = [1, 1, 2, 0] and the shape of Y = [0, 1]. Received [2] in X is not equal to [0] in Y at i:2.', flush=True)
x = paddle.to_tensor(np.zeros((1, 1, 2, 0), 'float32'))
index = paddle.to_tensor(np.zeros((0, 1, 4), 'int64'))
updates = paddle.to_tensor(np.zeros((0, 1), 'float32'))
result = paddle.scatter_nd_add(x, index, updates)
print('actual:', result.numpy())
