# cosine_embedding_loss gives a wrong result (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float64'))
other = paddle.to_tensor(np.array([[1.0]], 'float64'))
target = paddle.to_tensor(np.array([1.0], 'float64'))
result = F.cosine_embedding_loss(x, other, target, 0.0, 'none')
actual = result.numpy()
expected = np.array([0.0])
bound = np.array([3.79e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
