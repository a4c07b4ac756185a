# trapezoid gives a wrong result (dx, float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float64'))
result = paddle.trapezoid(x, None, 0.1, -1)
actual = result.numpy()
expected = np.array(0.1)
bound = np.array(6.25e-16)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
