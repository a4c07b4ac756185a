# repeat_interleave raises ValueError (an empty tensor, dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 1)')
print("actual, when found: ValueError: (InvalidArgument) The length of Input(RepeatsTensor) can't be 0.", flush=True)
x = paddle.to_tensor(np.zeros((0, 1), 'float32'))
repeats = paddle.to_tensor(np.zeros((0,), 'int64'))
result = paddle.repeat_interleave(x, repeats, 0)
print('actual:', result.numpy())
