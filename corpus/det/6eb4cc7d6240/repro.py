# det gives a wrong gradient for x (small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.001, 0.01], [0.001, 0.001]], 'float32')).detach().requires_grad_()
result = paddle.linalg.det(x)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[0.0010000000474974496, -0.0010000000474974498], [-0.009999999776482568, 0.0010000000474974498]])
bound = np.array([[2.1e-07, 2.1e-07], [5.4e-07, 2.1e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
