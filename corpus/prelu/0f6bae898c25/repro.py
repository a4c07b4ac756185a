# prelu raises ValueError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 0)')
print("actual, when found: ValueError: (InvalidArgument) For mode 'all', size of weight Alpha must be one. But received alpha's size: 0.", flush=True)
x = paddle.to_tensor(np.zeros((1, 0), 'float32'))
weight = paddle.to_tensor(np.zeros((0,), 'float32'))
result = F.prelu(x, weight)
print('actual:', result.numpy())
