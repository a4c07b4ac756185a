# instance_norm gives a wrong gradient for weight (weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 2.0]]], 'float32')).detach().requires_grad_()
weight = paddle.to_tensor(np.array([1.0], 'float32')).detach().requires_grad_()
result = F.instance_norm(x, weight=weight, bias=None, eps=1e-05)
upstream = paddle.to_tensor(np.array([[[1.0, 2.0]]], 'float32'))
gradients = paddle.grad(result, [x, weight], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[1] is None else gradients[1].numpy()
expected = np.array([0.99998000059998])
bound = np.array([2.4e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
