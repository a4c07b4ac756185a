# normal raises SystemError (std)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: a result')
print('actual, when found: SystemError: <built-in function reshape> returned a result with an exception set', flush=True)
mean = paddle.to_tensor(np.array([1.0], 'float32'))
std = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.normal(mean, std)
print('actual:', result.numpy())
