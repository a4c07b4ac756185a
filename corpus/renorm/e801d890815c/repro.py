# renorm gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[10.0]], 'float32'))
result = paddle.renorm(x, float('inf'), 0, 5.0)
actual = result.numpy()
expected = np.array([[5.0]])
bound = np.array([[4.19e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
