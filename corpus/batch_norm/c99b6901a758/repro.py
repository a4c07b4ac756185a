# batch_norm gives a wrong secondary result (a strided view in running_mean, running_mean, running_var, training)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
running_mean = paddle.as_strided(paddle.to_tensor(np.array([2.0], 'float32')), (1,), (2,), 0)
running_var = paddle.to_tensor(np.array([1.0], 'float32'))
result = (F.batch_norm(x, running_mean, running_var, None, None, True, 0.9, 1e-05), running_mean, running_var)
actual = result[1].numpy()
expected = np.array([1.9])
bound = np.array([1.11e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
