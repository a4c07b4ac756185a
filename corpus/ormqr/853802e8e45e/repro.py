# ormqr gives a wrong result (one tensor passed twice)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[2.0]], 'float32'))
tau = paddle.to_tensor(np.array([2.0], 'float32'))
result = paddle.linalg.ormqr(x, tau, x, True, False)
actual = result.numpy()
expected = np.array([[-2.0]])
bound = np.array([[2.88e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
