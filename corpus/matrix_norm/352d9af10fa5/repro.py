# matrix_norm gives a wrong result (8+ elements, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[np.inf]], [[1.0]]], 'float32'))
result = paddle.linalg.matrix_norm(x, 'fro', [-2, -1], False)
actual = result.numpy()
expected = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, np.inf, 1.0])
bound = np.array([8.39e-07, 8.39e-07, 8.39e-07, 8.39e-07, 8.39e-07, 8.39e-07, 0.0, 8.39e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
