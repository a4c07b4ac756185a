# fractional_max_pool2d gives a wrong result (NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[np.nan]]]], 'float32'))
result = F.fractional_max_pool2d(x, (1, 1), (1, 1), 0.5, False)
actual = result.numpy()
expected = np.array([[[[np.nan]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
