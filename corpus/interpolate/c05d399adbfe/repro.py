# interpolate gives a wrong result (float64, large values, mode=trilinear, rank 5+, scale_factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0, 1.0, 1.0], [1.0, 100.0, 1.0]]]]], 'float64'))
result = F.interpolate(x, None, (2.0, 2.3, 0.3333333333333333), 'trilinear', False, align_mode=0, recompute_scale_factor=None, antialias=False)
actual = result.numpy()
expected = np.array([[[[[1.0], [16.06521739130435], [59.10869565217392], [100.0]], [[1.0], [16.06521739130435], [59.10869565217392], [100.0]]]]])
bound = np.array([[[[[1.01e-14], [1.96e-13], [4.69e-13], [8.64e-13]], [[1.06e-14], [2.03e-13], [4.95e-13], [9.08e-13]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
