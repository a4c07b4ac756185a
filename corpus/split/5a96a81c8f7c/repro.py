# split gives the wrong number of results (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.compat.split(x, 1, 0)
actual, expected = len(result), 1
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
