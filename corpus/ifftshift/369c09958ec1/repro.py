# ifftshift raises ValueError (negative dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) When dims.size() != 0, dims.size() should be equal to shifts.size(). But received dims.size() = 1, shifts.size() = 0', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.fft.ifftshift(x, (-1,))
print('actual:', result.numpy())
