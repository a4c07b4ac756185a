# repeat_interleave raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ValueError: (InvalidArgument) repeats should be larger than zero', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.repeat_interleave(x, 0, None)
print('actual:', result.numpy())
