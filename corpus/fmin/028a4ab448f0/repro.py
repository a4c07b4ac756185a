# fmin gives a wrong result (huge values, integers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([16777217], 'int32'))
other = paddle.to_tensor(np.array([16777217], 'int32'))
result = paddle.fmin(x, other)
actual = result.numpy()
expected = np.array([16777217], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
