# batch_norm_relu gives a wrong result (NaN, running_mean, running_var, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
running_mean = paddle.to_tensor(np.array([2.0], 'float32'))
running_var = paddle.to_tensor(np.array([1.0], 'float32'))
weight = paddle.to_tensor(np.array([np.nan], 'float32'))
result = (F.relu(F.batch_norm(x, running_mean, running_var, weight, None, False, 0.9, 1e-05)), running_mean, running_var)
actual = result[0].numpy()
expected = np.array([[np.nan]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
