# pow gives a wrong result (int64, large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array(3, 'int64'))
other = paddle.to_tensor(np.array([37], 'int64'))
result = paddle.pow(x, other)
actual = result.numpy()
expected = np.array([450283905890997363], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
