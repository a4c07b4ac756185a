# transpose raises IndexError (a 0-d tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: 1.0')
print('actual, when found: IndexError: list index out of range', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
result = paddle.transpose(x, 0, 0)
print('actual:', result.numpy())
