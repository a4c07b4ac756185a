# sum gives a wrong result (dtype, dtype: half precision)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = np.full((41,), 1.0, 'float32')
x.flat[[31, 33, 35, 36, 37, 38, 40]] = [0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8]
x = paddle.to_tensor(x)
result = paddle.sum(x, None, keepdim=False, dtype='float16')
actual = result.numpy()
expected = np.array(39.6000000834465)
bound = np.array(0.083)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
