# gt gives a wrong result (half precision, mixed dtypes, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1e-05], 'float16'))
other = paddle.to_tensor(np.array(3e-24, 'float32'))
result = paddle.greater_than(x, other)
actual = result.numpy()
expected = np.array([True], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
