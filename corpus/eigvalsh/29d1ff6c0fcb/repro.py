# eigvalsh gives a wrong gradient for x (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]], 'float32')).detach().requires_grad_()
result = paddle.linalg.eigvalsh(x, 'L')
upstream = paddle.to_tensor(np.array([[3.0, 5.0], [7.0, 3.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[3.9999999999999996, 2.5000000596046448], [-0.500000059604645, 3.9999999999999996]], [[4.999999999999999, -0.49999994039535456], [-3.500000059604644, 4.999999999999999]]])
bound = np.array([[[0.00079, 0.00079], [0.00079, 0.00079]], [[0.001, 0.001], [0.001, 0.001]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
