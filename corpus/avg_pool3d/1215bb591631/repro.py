# avg_pool3d gives a result of the wrong shape (ceil_mode, padding, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0]]]]], 'float32'))
result = F.avg_pool3d(x, (1, 2, 1), None, (0, 1, 0), True, exclusive=False, divisor_override=None)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1, 1, 1, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
