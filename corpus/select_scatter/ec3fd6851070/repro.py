# select_scatter raises ValueError (rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The rank of input should be less than 7, but received 7.', flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
src = paddle.to_tensor(np.array([[[[[[1.0]]]]]], 'float32'))
result = paddle.select_scatter(x, src, 0, 0)
print('actual:', result.numpy())
