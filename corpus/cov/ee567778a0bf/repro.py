# cov gives a wrong result (aweights, fweights, large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([10.0], 'float32'))
fweights = paddle.to_tensor(np.array([5], 'int64'))
aweights = paddle.to_tensor(np.array([88.52], 'float32'))
result = paddle.linalg.cov(x, True, True, fweights, aweights)
actual = result.numpy()
expected = np.array(0.0)
bound = np.array(1.75e-10)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
