# sqrt gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1e-45, 1.0, 1.0], 'float32'))
result = paddle.sqrt(x)
actual = result.numpy()
expected = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 3.743392130574644e-23, 1.0, 1.0])
bound = np.array([4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 1.79e-29, 4.79e-07, 4.79e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
