# embedding raises ValueError (an empty tensor, max_norm)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 2, 1)')
print("actual, when found: ValueError: (InvalidArgument) The 'shape' of Input(Index) must be 1-D tensor. But received: the 'shape' of Input(Index) is [0, 2], the dimension of Input(Index) is [2].", flush=True)
x = paddle.to_tensor(np.zeros((0, 2), 'int64'))
weight = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = F.embedding(x, weight.clone(), None, 5.0, 2.0, scale_grad_by_freq=False)
print('actual:', result.numpy())
