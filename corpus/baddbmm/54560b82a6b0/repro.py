# baddbmm gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [2.0]], 'float32'))
left = paddle.to_tensor(np.array([[[1.0], [1.0]], [[1.0], [1.0]]], 'float32'))
right = paddle.to_tensor(np.array([[[1.0]], [[1.0]]], 'float32'))
result = paddle.baddbmm(x, left, right, beta=1, alpha=1)
actual = result.numpy()
expected = np.array([[[2.0], [3.0]], [[2.0], [3.0]]])
bound = np.array([[[5.39e-07], [9.58e-07]], [[5.39e-07], [9.58e-07]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
