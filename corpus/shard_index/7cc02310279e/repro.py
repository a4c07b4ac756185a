# shard_index gives a wrong result (huge index_num, huge values, integers, shard_id)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[107426002]], 'int32'))
result = paddle.shard_index(x, 2147483647, 20, 1, -1)
actual = result.numpy()
expected = np.array([[51819]], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
