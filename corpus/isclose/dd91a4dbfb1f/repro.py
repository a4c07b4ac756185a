# isclose gives a wrong result (atol, float64, rtol)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0.15745768390197645], 'float64'))
other = paddle.to_tensor(np.array([0.15745768390197656], 'float64'))
result = paddle.isclose(x, other, 0.0, 0.0, False)
actual = result.numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
