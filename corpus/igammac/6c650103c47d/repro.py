# igammac gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
other = paddle.to_tensor(np.array(1.0, 'float32'))
result = paddle.gammaincc(x, other)
actual = result.numpy()
expected = np.array([0.36787944117144245, 0.36787944117144245])
bound = np.array([2.4e-06, 2.4e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
