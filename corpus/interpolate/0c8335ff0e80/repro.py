# interpolate gives a wrong result (mode=bicubic, scale_factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[2.0], [1.0]]]], 'float32'))
result = F.interpolate(x, None, (0.5, 3.0), 'bicubic', False, align_mode=0, recompute_scale_factor=None, antialias=False)
actual = result.numpy()
expected = np.array([[[[1.5, 1.5, 1.5]]]])
bound = np.array([[[[3.07e-05, 2.93e-05, 3.21e-05]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
