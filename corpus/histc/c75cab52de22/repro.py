# histc gives a result of the wrong dtype (an empty tensor, min, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.histogram(x, 100, -1.0, 0)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('int64', (100,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
