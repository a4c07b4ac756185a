# bitwise_xor gives a result of the wrong dtype (bool, scalar x)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
other = paddle.to_tensor(np.array([True], 'bool'))
result = 1 ^ other
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('int64', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
