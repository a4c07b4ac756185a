# sub raises ValueError (a strided view, float64, in-place, mixed dtypes)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) The type of data we are trying to retrieve (float32) does not match the type of data (float64) currently contained in the container.', flush=True)
storage = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.as_strided(storage, (1,), (2,), 0)
other = paddle.to_tensor(np.array(1.0, 'float64'))
x.subtract_(other)
print('actual:', x.numpy())
