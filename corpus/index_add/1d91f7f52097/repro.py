# index_add gives a wrong result (alpha, huge values, int64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int64'))
index = paddle.to_tensor(np.array([0], 'int64'))
source = paddle.to_tensor(np.array([1], 'int64'))
result = paddle.index_add(x, index, 0, source, alpha=9007199254740993)
actual = result.numpy()
expected = np.array([9007199254740994], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
