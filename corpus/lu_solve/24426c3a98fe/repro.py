# lu_solve gives a wrong gradient for other (complex numbers, int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1j]], 'complex64'))
pivots = paddle.to_tensor(np.array([1], 'int32'))
other = paddle.to_tensor(np.array([[1 + 0j]], 'complex64')).detach()
other.stop_gradient = False
result = paddle.linalg.lu_solve(other, x, pivots, 'N')
upstream = paddle.to_tensor(np.array([[1 + 1j]], 'complex64'))
gradients = paddle.grad(result, [other], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[(-1+1j)]])
bound = np.array([[4.74e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
