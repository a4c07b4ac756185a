# mul raises ValueError (a strided view, bfloat16, in-place, mixed dtypes)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The type of data we are trying to retrieve (bfloat16) does not match the type of data (float32) currently contained in the container.', flush=True)
storage = paddle.to_tensor(np.array(np.array([1.0], 'float32').view('uint32') >> 16, 'uint16'))
x = paddle.as_strided(storage, (1,), (2,), 0)
other = paddle.to_tensor(np.array(1.0, 'float32'))
x.multiply_(other)
print('actual:', np.array(x.numpy().astype('uint32') << 16, 'uint32').view('float32'))
