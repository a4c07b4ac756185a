# setitem gives a wrong result in place (a strided view in x, a tensor in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
storage = paddle.to_tensor(np.array([1.0, 7.0, 1.0], 'float32'))
x = paddle.as_strided(storage, (1, 2), (4, 2), 0)
key_0 = paddle.to_tensor(np.array([0], 'int64'))
value = paddle.to_tensor(np.array([2.0], 'float32'))
x[key_0,] = value
actual = x.numpy()
expected = np.array([[2.0, 2.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
