# isreal gives a wrong result (complex numbers, float64, huge values, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([-6e+157 + 1e-247j], 'complex128'))
result = paddle.isreal(x)
actual = result.numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
