# isclose gives a wrong result (atol, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1e-20], 'float32'))
other = paddle.to_tensor(np.array([1e-30], 'float32'))
result = paddle.isclose(x, other, 1e-05, 0.0, False)
actual = result.numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
