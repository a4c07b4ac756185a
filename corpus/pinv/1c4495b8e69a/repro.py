# pinv gives a wrong gradient for x (8+ elements, rtol)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = np.full((2, 3, 3), 1.0, 'float32')
x.flat[[9, 13, 17]] = [2.0, 2.0, 2.0]
x = paddle.to_tensor(x).detach()
x.stop_gradient = False
result = paddle.linalg.pinv(x, 0.001, False)
upstream = paddle.to_tensor(np.array([[[1.0, 2.0, 1.0], [2.0, 1.0, 2.0], [1.0, 2.0, 1.0]], [[2.0, 1.0, 2.0], [1.0, 2.0, 1.0], [2.0, 1.0, 2.0]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 3, 3)) if gradients[0] is None else gradients[0].numpy()
actual = actual.reshape(-1)[[10, 11, 12, 13, 15, 17]]
expected = np.array([0.37499999999999956, -0.37499999999999983, 0.3749999999999996, -0.8749999999999994, -0.3749999999999998, -0.3749999999999999])
bound = np.array([0.00526, 0.00526, 0.00526, 0.00526, 0.00526, 0.00526])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
