# getitem raises ValueError (a strided view, a tensor in key, int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The type of data we are trying to retrieve (int32) does not match the type of data (int64) currently contained in the container.', flush=True)
x = paddle.as_strided(paddle.to_tensor(np.array([1.0], 'float32')), (1, 1), (2, 2), 0)
key_0 = paddle.to_tensor(np.array([0], 'int32'))
key_1 = paddle.to_tensor(np.array([0], 'int64'))
result = x[key_0, key_1]
print('actual:', result.numpy())
