# repeat_interleave raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ValueError: (InvalidArgument) The length of Input(RepeatsTensor) must be the same as length of Input(X) in axis. But received: [1], required: [2].', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
repeats = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.repeat_interleave(x, repeats, None)
print('actual:', result.numpy())
