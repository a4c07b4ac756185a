# getitem gives a result of the wrong shape (... in key, a tensor in key, an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
key_1 = paddle.to_tensor(np.zeros((0,), 'int64'))
result = x[..., key_1]
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (2, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
