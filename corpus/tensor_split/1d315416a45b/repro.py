# tensor_split gives a secondary result of the wrong shape (negative sections)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
result = paddle.tensor_split(x, (-4,), 0)
actual = (str(result[1].dtype).removeprefix('paddle.'), tuple(result[1].shape))
expected = ('float32', (3,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
