# matrix_power gives a wrong gradient for x (complex numbers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1j]], 'complex64')).detach().requires_grad_()
result = paddle.linalg.matrix_power(x, 2)
upstream = paddle.to_tensor(np.array([[1 + 1j]], 'complex64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[(2-2j)]])
bound = np.array([[3.4e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
