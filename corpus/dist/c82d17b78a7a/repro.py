# dist gives a wrong result (float64, large values, p)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
other = paddle.to_tensor(np.array([100.0], 'float64'))
result = paddle.dist(x, other, 3.0)
actual = result.numpy()
expected = np.array(98.99999999999997)
bound = np.array(2.45e-13)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
