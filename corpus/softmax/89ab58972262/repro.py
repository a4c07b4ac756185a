# softmax gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([100.0, 1.0], 'float32'))
result = F.softmax(x, 0, None)
actual = result.numpy()
expected = np.array([1.0, 1.0112214926104486e-43])
bound = np.array([4.95e-05, 9.45e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
