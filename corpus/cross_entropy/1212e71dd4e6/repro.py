# cross_entropy gives a wrong result (8+ elements, NaN, target)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0, 1.0, 1.0, 1.0, np.nan, 1.0, 1.0]], 'float32'))
target = paddle.to_tensor(np.array([0], 'int64'))
result = F.cross_entropy(x, target, None, -100, 'none', axis=-1, label_smoothing=0.0)
actual = result.numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
