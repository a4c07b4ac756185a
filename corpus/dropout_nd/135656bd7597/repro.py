# dropout_nd raises ValueError (training, upscale)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [0.5]')
print('actual, when found: ValueError: (InvalidArgument) Input dimension number(num_col_dims) must be between 0 and 1, but received number is 1.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = F.dropout(x, 0.5, None, False, mode='downscale_in_infer')
print('actual:', result.numpy())
