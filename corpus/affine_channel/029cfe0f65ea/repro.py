# affine_channel dies with SIGFPE (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 1, 1, 1)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.zeros((0, 1, 1, 1), 'float32'))
scale = paddle.to_tensor(np.array([1.0], 'float32'))
bias = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle._C_ops.affine_channel(x, scale, bias, 'NCHW')
print('actual:', result.numpy())
