# lu_solve gives a wrong result (adjoint, complex numbers, int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1j]], 'complex64'))
pivots = paddle.to_tensor(np.array([1], 'int32'))
other = paddle.to_tensor(np.array([[1 + 0j]], 'complex64'))
result = paddle.linalg.lu_solve(other, x, pivots, 'C')
actual = result.numpy()
expected = np.array([[1j]])
bound = np.array([[3.35e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
