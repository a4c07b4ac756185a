# hypot gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1e-30], 'float32'))
other = paddle.to_tensor(np.array([1e-30], 'float32'))
result = paddle.hypot(x, other)
actual = result.numpy()
expected = np.array([1.4142135668576749e-30])
bound = np.array([7.25e-37])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
