# scatter gives a wrong result (float64, scalar src)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.put_along_axis(x, index, 0.1, 0, broadcast=False)
actual = result.numpy()
expected = np.array([0.1])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
