# npair_loss gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[10.0], [1.0]], 'float32'))
positive = paddle.to_tensor(np.array([[1.0], [10.0]], 'float32'))
labels = paddle.to_tensor(np.array([0, 0], 'int64'))
result = F.npair_loss(x, positive, labels, 0.002)
actual = result.numpy()
expected = np.array(24.80056170109486)
bound = np.array(0.000127)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
