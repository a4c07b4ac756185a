# unsqueeze raises ValueError (rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: ValueError: (InvalidArgument) The output tensor's rank should be less than 8.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[[1.0]]]]]]]], 'float32'))
result = paddle.unsqueeze(x, 0)
print('actual:', result.numpy())
