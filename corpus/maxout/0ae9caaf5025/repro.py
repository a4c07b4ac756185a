# maxout gives a wrong result (float64, huge values, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[-1e+200]], [[-1e+200]]]], 'float64'))
result = F.maxout(x, 2, 1)
actual = result.numpy()
expected = np.array([[[[-1e+200]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
