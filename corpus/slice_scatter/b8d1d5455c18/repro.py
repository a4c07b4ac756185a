# slice_scatter gives a wrong result (end, negative dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
src = paddle.to_tensor(np.array([2.0], 'float32'))
result = paddle.slice_scatter(x, src, [-1], [0], [1], [1])
actual = result.numpy()
expected = np.array([2.0, 1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
