# matrix_norm gives a wrong gradient for x (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float64')).detach()
x.stop_gradient = False
result = paddle.linalg.matrix_norm(x, 'fro', [-2, -1], False)
upstream = paddle.to_tensor(np.array(1.0, 'float64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[1.0]])
bound = np.array([[3.57e-15]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
