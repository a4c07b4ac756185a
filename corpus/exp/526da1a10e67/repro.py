# exp gives a wrong result (complex numbers, float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1 + 0j], 'complex128'))
result = paddle.exp(x)
actual = result.numpy()
expected = np.array([(2.718281828459045+0j)])
bound = np.array([5.2e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
