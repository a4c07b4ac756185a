# logcumsumexp gives a wrong result (infinity, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([-np.inf, 1.0], 'float32'))
result = paddle.logcumsumexp(x, 0)
actual = result.numpy()
expected = np.array([-np.inf, 1.0])
bound = np.array([0.0, 2e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
