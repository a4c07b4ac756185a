# slogdet gives a wrong gradient for x (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0], [1.0, 2.0]], [[1.0, 1.0], [1.0, 1.0]]], 'float32')).detach().requires_grad_()
result = paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1]
upstream = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
gradients = paddle.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((2, 2, 2)) if gradients[0] is None else gradients[0].numpy()
actual = actual.reshape(-1)[[0, 1, 2, 3]]
expected = np.array([2.0, -1.0, -1.0, 1.0])
bound = np.array([0.00011, 0.00011, 0.00011, 0.00011])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
