# batch_norm_relu raises ValueError in backward (an empty tensor, running_mean, running_var, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((0, 1), 'float32'))
running_mean = paddle.to_tensor(np.array([1.0], 'float32'))
running_var = paddle.to_tensor(np.array([1.0], 'float32'))
weight = paddle.to_tensor(np.array([1.0], 'float32')).detach().requires_grad_()
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
result = (F.relu(F.batch_norm(x, running_mean, running_var, weight, None, False, 0.9, 1e-05)), running_mean, running_var)
upstream = paddle.to_tensor(np.zeros((0, 1), 'float32'))
gradients = paddle.grad(result[0], [weight], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
