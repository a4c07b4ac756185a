# avg_pool2d gives a wrong gradient for x (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0, 1.0, 1.0]]]], 'float64')).detach().requires_grad_()
result = F.avg_pool2d(x, (1, 3), None, (0, 0), False, exclusive=False, divisor_override=None)
upstream = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 1, 3)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[0.3333333333333333, 0.3333333333333333, 0.3333333333333333]]]])
bound = np.array([[[[4.9e-16, 4.9e-16, 4.9e-16]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
