# nanquantile gives a result of the wrong shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.nanquantile(x, (0.5,), None, False, 'linear')
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
