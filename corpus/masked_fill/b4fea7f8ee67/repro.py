# masked_fill raises ValueError (broadcasting, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0, 1.0]')
print("actual, when found: ValueError: (InvalidArgument) The rank of the input 'X' for expand_v2 op must be less than or equal to 8, but the value received is 9.", flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
mask = paddle.to_tensor(np.array([[[[[[[[[True]]]]]]]]], 'bool'))
value = paddle.to_tensor(np.array(1.0, 'float32'))
result = paddle.masked_fill(x, mask, value)
print('actual:', result.numpy())
