# pinv gives a wrong gradient for x (negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 0.8266], [-0.8266, 1.0]], 'float32')).detach().requires_grad_()
result = paddle.linalg.pinv(x, hermitian=False)
upstream = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[-0.11178568479157769, -1.1775533528897775], [-0.010611866794532961, -0.11178568479157779]])
bound = np.array([[8.1e-05, 8.1e-05], [8.1e-05, 8.1e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
