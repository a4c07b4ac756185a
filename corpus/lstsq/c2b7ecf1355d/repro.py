# lstsq gives a wrong result (zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0]], [[0.0, 1.0]]], 'float32'))
other = paddle.to_tensor(np.array([[[1.0]], [[1.0]]], 'float32'))
result = paddle.linalg.lstsq(x, other)[0]
actual = result.numpy()
expected = np.array([[[0.4999999999999998], [0.4999999999999999]], [[0.0], [1.0]]])
bound = np.array([[[1.2e-05], [1.2e-05]], [[1.7e-05], [1.7e-05]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
