# eig gives a wrong secondary result (negative values, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, -1e-08], [1e-05, 1.0]], 'float32'))
result = paddle.linalg.eig(x)
actual = result[1].numpy()
expected = np.array([[-1.345481980044763e-18j, (1+0j)], [(0.9999999999999999+0j), 1.9515933715275653e-15j]])
bound = np.array([[1.63e-05, 1.63e-05], [1.63e-05, 1.63e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
