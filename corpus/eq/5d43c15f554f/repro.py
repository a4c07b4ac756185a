# eq gives a wrong result (complex numbers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1 + 0j], 'complex64'))
other = paddle.to_tensor(np.array([1 - 1e-45j], 'complex64'))
result = paddle.equal(x, other)
actual = result.numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
