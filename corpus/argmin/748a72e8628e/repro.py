# argmin gives a wrong result (infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([np.inf, 3.4028235e+38], 'float32'))
result = paddle.argmin(x, None, False)
actual = result.numpy()
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
