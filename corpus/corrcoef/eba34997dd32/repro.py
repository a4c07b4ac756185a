# corrcoef gives a wrong result (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.277, 0.2766512490145327], [1.0, 2.0]], 'float64'))
result = paddle.linalg.corrcoef(x)
actual = result.numpy()
expected = np.array([[1.0, -1.0], [-1.0, 1.0]])
bound = np.array([[3.69e-11, 1.85e-11], [1.85e-11, 8.88e-14]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
