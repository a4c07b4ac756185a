# interpolate gives a wrong gradient for x (float64, mode=bilinear, scale_factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0], [1.0], [1.0]]]], 'float64')).detach()
x.stop_gradient = False
result = F.interpolate(x, None, (1.5, 3.0), 'bilinear', False, align_mode=0, recompute_scale_factor=None, antialias=False)
upstream = paddle.to_tensor(np.array([[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]], 'float64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 3, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[4.5], [4.5], [3.0]]]])
bound = np.array([[[[3.07e-14], [3.46e-14], [2.37e-14]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
