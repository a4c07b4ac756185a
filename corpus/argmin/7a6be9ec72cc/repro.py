# argmin gives a result of the wrong shape (a 0-d tensor, dim, keepdim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array(1.0, 'float32'))
result = paddle.argmin(x, 0, True)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('int64', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
