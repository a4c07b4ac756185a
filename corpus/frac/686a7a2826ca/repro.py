# frac gives a wrong result (huge values, int64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([9007199254740993], 'int64'))
result = paddle.frac(x)
actual = result.numpy()
expected = np.array([0], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
