# conv2d gives a wrong result (dilation, padding=same)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0, 1.0]]]], 'float32'))
result = F.conv2d(x, weight, None, (1, 1), 'same', (1, 2), 1)
actual = result.numpy()
expected = np.array([[[[0.0]]]])
bound = np.array([[[[9.58e-07]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
