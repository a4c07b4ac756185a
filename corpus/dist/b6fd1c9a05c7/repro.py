# dist gives a wrong gradient for x (small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([2e-08], 'float32')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([2.2e-08], 'float32'))
result = paddle.dist(x, other, 2.0)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([-1.0])
bound = np.array([1.92e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
