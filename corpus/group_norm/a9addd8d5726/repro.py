# group_norm gives a wrong gradient for weight (bias, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 0.1]]], 'float32'))
weight = paddle.to_tensor(np.array([1.0], 'float32')).detach().requires_grad_()
bias = paddle.to_tensor(np.array([1000.0], 'float32'))
result = F.group_norm(x, 1, epsilon=1e-05, weight=weight, bias=bias)
upstream = paddle.to_tensor(np.array([[[-0.7, 1.9]]], 'float32'))
gradients = paddle.grad(result, [weight], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([-2.599935769084608])
bound = np.array([1.2e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
