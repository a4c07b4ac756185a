# masked_select raises ValueError (broadcasting, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: ValueError: (InvalidArgument) The number (9) of elements of 'shape' for expand_v2 op must be less than or equal to 8.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
mask = paddle.to_tensor(np.array([True], 'bool'))
result = paddle.masked_select(x, mask)
print('actual:', result.numpy())
