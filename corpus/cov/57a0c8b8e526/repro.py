# cov gives a wrong result (8+ elements, aweights, large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'))
aweights = paddle.to_tensor(np.array([0.1, 1.0, 1.0, 1.0, 1.0, 10000.0, 0.1, 1.0], 'float32'))
result = paddle.linalg.cov(x, True, True, None, aweights)
actual = result.numpy()
expected = np.array(0.0)
bound = np.array(9.95e-09)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
