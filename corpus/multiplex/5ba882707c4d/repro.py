# multiplex raises ValueError (2+ inputs)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [[1.0]]')
print('actual, when found: ValueError: (InvalidArgument) The type of data we are trying to retrieve (int32) does not match the type of data (int64) currently contained in the container.', flush=True)
inputs_0 = paddle.to_tensor(np.array([[1.0]], 'float32'))
inputs_1 = paddle.to_tensor(np.array([[1.0]], 'float32'))
index = paddle.to_tensor(np.array([[0]], 'int64'))
result = paddle.multiplex([inputs_0, inputs_1], index)
print('actual:', result.numpy())
