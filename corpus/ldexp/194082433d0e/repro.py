# ldexp gives a wrong result (integers, large values, mixed dtypes)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0.5], 'float32'))
other = paddle.to_tensor(np.array([128], 'int32'))
result = paddle.ldexp(x, other)
actual = result.numpy()
expected = np.array([1.7014118346046923e+38])
bound = np.array([8.5e+31])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
