# unique gives a wrong secondary result (NaN, return_counts)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([np.nan], 'float32'))
result = paddle.unique(x, False, False, True, None)
actual = result[1].numpy()
expected = np.array([1], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
