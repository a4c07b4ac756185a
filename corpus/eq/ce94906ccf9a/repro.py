# eq gives a wrong result (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0.2793597741899807], 'float64'))
other = paddle.to_tensor(np.array([0.2793597741899808], 'float64'))
result = paddle.equal(x, other)
actual = result.numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
