# isin gives a wrong result (8+ elements, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([np.inf], 'float32'))
test_elements = paddle.to_tensor(np.array([1.0, 1.0, np.inf, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'))
result = paddle.isin(x, test_elements, False, False)
actual = result.numpy()
expected = np.array([True], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
