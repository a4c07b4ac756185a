# setitem gives a wrong result (a tensor in key, None in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
key_1 = paddle.to_tensor(np.array([0], 'int64'))
value = paddle.to_tensor(np.array([2.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[None, key_1], value), copy)[1]
actual = result.numpy()
expected = np.array([2.0, 1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
