# fractional_max_pool2d gives a wrong result (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.full((1, 1, 1, 31), 1.0, 'float32'))
result = F.fractional_max_pool2d(x, (1, 8), (1, 1), 0.7, False)
actual = result.numpy()
actual = actual.reshape(-1)[[7]]
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
