# allclose gives a wrong result (infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
other = paddle.to_tensor(np.array([np.inf], 'float32'))
result = paddle.allclose(x, other, 1e-05, 1e-08, False)
actual = np.array(bool(result))
expected = np.array(False, 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
