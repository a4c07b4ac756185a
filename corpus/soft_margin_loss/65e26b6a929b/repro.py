# soft_margin_loss gives a wrong gradient for x (reduction=mean)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = np.full((71,), 1.0, 'float32')
x.flat[[70]] = [-87.89]
x = paddle.to_tensor(x).detach()
x.stop_gradient = False
target = paddle.to_tensor(np.full((71,), 1.0, 'float32'))
result = F.soft_margin_loss(x, target, 'mean')
upstream = paddle.to_tensor(np.array(-0.049574133, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((71,)) if gradients[0] is None else gradients[0].numpy()
actual = actual.reshape(-1)[[70]]
expected = np.array([0.0006982272254749083])
bound = np.array([3.18e-09])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
