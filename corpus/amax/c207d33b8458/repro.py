# amax gives a wrong gradient for x (8+ elements, dim, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]]]], 'float32')).detach().requires_grad_()
result = paddle.amax(x, (2, 3), False)
upstream = paddle.to_tensor(np.array([[[1.0, 1.0]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 2, 2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[[0.25, 0.25], [0.25, 0.25]], [[0.25, 0.25], [0.25, 0.25]]]]])
bound = np.array([[[[[9.4e-08, 9.4e-08], [9.4e-08, 9.4e-08]], [[9.4e-08, 9.4e-08], [9.4e-08, 9.4e-08]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
