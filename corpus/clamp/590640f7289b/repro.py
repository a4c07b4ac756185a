# clamp raises ValueError (max, min)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0.5]')
print('actual, when found: ValueError: (InvalidArgument) max should be greater than or equal to min. But received min = 1.000000, max = 0.500000', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
min = paddle.to_tensor(np.array(1.0, 'float32'))
max = paddle.to_tensor(np.array(0.5, 'float32'))
result = paddle.clip(x, min, max)
print('actual:', result.numpy())
