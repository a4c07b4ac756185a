# group_norm gives a wrong result (large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[5935.721, 5930.0]], 'float32'))
result = F.group_norm(x, 1, epsilon=1e-05, weight=None, bias=None)
actual = result.numpy()
expected = np.array([[0.9999993889782884, -0.9999993889782884]])
bound = np.array([[0.0042, 0.0042]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
