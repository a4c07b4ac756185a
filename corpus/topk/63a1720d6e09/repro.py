# topk raises ValueError (zero k)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ValueError: (InvalidArgument) the attribute of k in the topk must >= 1 or be a Tensor, but received 0 .', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.topk(x, 0, -1, True, True)
print('actual:', result[0].numpy())
