# getitem gives a result of the wrong shape (a mask in key, a tensor in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
key_0 = paddle.to_tensor(np.array([[True]], 'bool'))
key_1 = paddle.to_tensor(np.array([0], 'int64'))
result = x[key_0, key_1]
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
