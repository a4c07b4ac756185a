# interpolate gives a wrong result (float64, mode=linear, size)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 2.0]]], 'float64'))
result = F.interpolate(x, (3,), None, 'linear', False, align_mode=0, recompute_scale_factor=None, antialias=False)
actual = result.numpy()
expected = np.array([[[1.0, 1.5, 2.0]]])
bound = np.array([[[2.64e-15, 4.85e-15, 7.66e-15]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
