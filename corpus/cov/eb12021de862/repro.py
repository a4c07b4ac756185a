# cov gives a wrong result (float64, fweights)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0.1], 'float64'))
fweights = paddle.to_tensor(np.array([3], 'int64'))
result = paddle.linalg.cov(x, True, True, fweights, None)
actual = result.numpy()
expected = np.array(0.0)
bound = np.array(7.28e-32)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
