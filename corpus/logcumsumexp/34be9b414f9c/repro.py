# logcumsumexp gives a wrong result (NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, np.nan], 'float32'))
result = paddle.logcumsumexp(x, 0)
actual = result.numpy()
expected = np.array([1.0, np.nan])
bound = np.array([1.3e-06, 0.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
