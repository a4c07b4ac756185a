# npair_loss raises ValueError (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: 0.001')
print('actual, when found: ValueError: (InvalidArgument) The type of data we are trying to retrieve (float64) does not match the type of data (float32) currently contained in the container.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float64'))
positive = paddle.to_tensor(np.array([[1.0]], 'float64'))
labels = paddle.to_tensor(np.array([0], 'int64'))
result = F.npair_loss(x, positive, labels, 0.002)
print('actual:', result.numpy())
