# lerp raises ValueError (rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The number of dimensions for LerpOp must be less than or equal to 6, but the value received is 7.', flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
end = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
result = paddle.lerp(x, end, weight)
print('actual:', result.numpy())
