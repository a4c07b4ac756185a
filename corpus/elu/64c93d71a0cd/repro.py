# elu raises AssertionError (alpha, in-place)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: AssertionError: elu_ only support alpha >= 0, please use elu instead.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
F.elu_(x, -1.0)
print('actual:', x.numpy())
