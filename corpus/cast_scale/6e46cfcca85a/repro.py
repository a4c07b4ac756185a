# cast_scale gives a wrong result (dtype: half precision, scale, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([6e-24], 'float32'))
result = paddle.cast(x, 'float16') * 10.0
actual = result.numpy()
expected = np.array([5.999999920033662e-23])
bound = np.array([6.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
