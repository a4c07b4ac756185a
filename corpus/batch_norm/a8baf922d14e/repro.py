# batch_norm gives a wrong gradient for weight (running_mean, running_var, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
running_mean = paddle.to_tensor(np.array([2.0], 'float32'))
running_var = paddle.to_tensor(np.array([1.0], 'float32'))
weight = paddle.to_tensor(np.array([1.0], 'float32')).detach()
weight.stop_gradient = False
result = (F.batch_norm(x, running_mean, running_var, weight, None, False, 0.9, 1e-05), running_mean, running_var)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result[0], [weight], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([-0.9999950000374996])
bound = np.array([1.8e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
