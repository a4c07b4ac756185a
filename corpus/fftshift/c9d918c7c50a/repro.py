# fftshift raises SystemError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: SystemError: <built-in function roll> returned a result with an exception set', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.fft.fftshift(x, None)
print('actual:', result.numpy())
