# fused_scale_tril raises ValueError (fill_value, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: ValueError: (InvalidArgument) The number (9) of elements of 'shape' for expand_v2 op must be less than or equal to 8.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
result = paddle.masked_fill(x * 1, ~paddle.tril(paddle.ones([1, 1], 'bool'), 0), 1)
print('actual:', result.numpy())
