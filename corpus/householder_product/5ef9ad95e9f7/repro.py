# householder_product raises ValueError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 1, 1, 0)')
print('actual, when found: ValueError: (InvalidArgument) can not reshape 0, 1, 1, 0 to -1, 1, 0, because the unspecified dimension 0 can be any number and is ambiguous', flush=True)
x = paddle.to_tensor(np.zeros((0, 1, 1, 0), 'float32'))
tau = paddle.to_tensor(np.zeros((0, 1, 0), 'float32'))
result = paddle.linalg.householder_product(x, tau)
print('actual:', result.numpy())
