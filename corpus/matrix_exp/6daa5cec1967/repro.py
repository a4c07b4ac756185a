# matrix_exp raises ValueError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 0)')
print('actual, when found: ValueError: (InvalidArgument) Cannot perform reduction along an axis (0) that has a size of 0.', flush=True)
x = paddle.to_tensor(np.zeros((0, 0), 'float32'))
result = paddle.linalg.matrix_exp(x)
print('actual:', result.numpy())
