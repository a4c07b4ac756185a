# nanmedian gives a wrong secondary result (dim, NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[np.nan, 1.0]], 'float32'))
result = paddle.nanmedian(x, 0, False, 'min')
actual = result[1].numpy()
expected = np.array([0, 0], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
