# nan_to_num raises AssertionError (integers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1]')
print('actual, when found: AssertionError:', flush=True)
x = paddle.to_tensor(np.array([1], 'int32'))
result = paddle.nan_to_num(x, 0.0, None, None)
print('actual:', result.numpy())
