# view_as_complex raises ValueError (a strided view)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: (1+1j)')
print('actual, when found: ValueError: (InvalidArgument) Expected the stride of last dimension of input(X) to be 1.But received 2. This means that the last dimension of the Tensor(x) is not continuous and cannot be as_complex directly.You can call x.contiguous() to make the Tensor(x) contiguous first.', flush=True)
x = paddle.as_strided(paddle.to_tensor(np.array([1.0, 7.0, 1.0], 'float32')), (2,), (2,), 0)
result = paddle.as_complex(x)
print('actual:', result.numpy())
