# local_response_norm gives a wrong result (beta, float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float64'))
result = F.local_response_norm(x, 1, 0.0001, 0.3, 1.0)
actual = result.numpy()
expected = np.array([[[0.9999700019498505]]])
bound = np.array([[[1.65e-15]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
