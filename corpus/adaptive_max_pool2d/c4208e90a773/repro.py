# adaptive_max_pool2d gives a wrong secondary result (huge values, negative values, return_indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[-3.4028235e+38]]]], 'float32'))
result = F.adaptive_max_pool2d(x, (None, None), True)
actual = result[1].numpy()
expected = np.array([[[[0]]]], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
