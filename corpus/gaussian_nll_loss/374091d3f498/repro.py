# gaussian_nll_loss gives a wrong gradient for var
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
target = paddle.to_tensor(np.array([1.0], 'float32'))
var = paddle.to_tensor(np.array([1.0], 'float32')).detach()
var.stop_gradient = False
result = F.gaussian_nll_loss(x, target, var, False, 1e-06, 'none')
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [var], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([0.5])
bound = np.array([4.79e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
