# sigmoid_focal_loss raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [0.0056645144]')
print("actual, when found: ValueError: (InvalidArgument) Each value of attribute 'shape' is expected to be no less than 0. But received: shape[0] = -1; shape = [-1].", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
target = paddle.to_tensor(np.array([1.0], 'float32'))
result = F.sigmoid_focal_loss(x, target, None, 0.25, 2.0, 'none')
print('actual:', result.numpy())
