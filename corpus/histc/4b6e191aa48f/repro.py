# histc raises IndexError (float64, huge values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: a int64 tensor of shape (100,)')
print('actual, when found: IndexError: (OutOfRange) range of min, max is not finite', flush=True)
x = paddle.to_tensor(np.array([3e+275, 1e+200], 'float64'))
result = paddle.histogram(x, 100, 0, 0)
print('actual:', result.numpy())
