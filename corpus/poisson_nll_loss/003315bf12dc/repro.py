# poisson_nll_loss gives a wrong gradient for target (full, zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
target = paddle.to_tensor(np.array([0.0], 'float32')).detach()
target.stop_gradient = False
result = F.poisson_nll_loss(x, target, True, True, 1e-08, 'none')
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [target], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([-1.0])
bound = np.array([7.19e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
