# layer_norm gives a wrong gradient for x (weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32')).detach().requires_grad_()
weight = paddle.to_tensor(np.array([1.0, 2.0], 'float32'))
result = F.layer_norm(x, [2], weight, None, 1e-05)
upstream = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[-158.11388300841895, 158.11388300841895]])
bound = np.array([[0.0016, 0.0019]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
