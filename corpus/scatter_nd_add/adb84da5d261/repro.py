# scatter_nd_add gives a result of the wrong shape (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
index = paddle.to_tensor(np.zeros((1, 0), 'int64'))
updates = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = paddle.scatter_nd_add(x, index, updates)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
