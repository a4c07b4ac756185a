# scatter_reduce gives a wrong result (NaN in src, reduce=amax)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
index = paddle.to_tensor(np.array([0], 'int64'))
src = paddle.to_tensor(np.array([np.nan], 'float32'))
result = paddle.scatter_reduce(x, 0, index, src, 'amax', include_self=True)
actual = result.numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
