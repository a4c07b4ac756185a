# interpolate gives a wrong result (float64, large values, mode=bicubic, scale_factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0], [100.0]]]], 'float64'))
result = F.interpolate(x, None, (2.3, 2.0), 'bicubic', False, align_mode=0, recompute_scale_factor=None, antialias=False)
actual = result.numpy()
expected = np.array([[[[-9.799264917399523, -9.799264917399523], [13.843880989561935, 13.843880989561935], [60.15223555519028, 60.15223555519028], [101.54471367222817, 101.54471367222817]]]])
bound = np.array([[[[6.15e-13, 6.28e-13], [1.19e-12, 1.21e-12], [2.07e-12, 2.15e-12], [3.35e-12, 3.48e-12]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
