# local_response_norm raises ValueError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 1, 0)')
print("actual, when found: ValueError: Expected every dim's size to be larger than 0, but the size of the 2-th dim is 0", flush=True)
x = paddle.to_tensor(np.zeros((1, 1, 0), 'float32'))
result = F.local_response_norm(x, 1, 0.0001, 0.75, 1.0)
print('actual:', result.numpy())
