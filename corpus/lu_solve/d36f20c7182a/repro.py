# lu_solve raises ValueError (an empty tensor, int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: ValueError: (InvalidArgument) The dims of Input(X) should be greater than 0.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
pivots = paddle.to_tensor(np.array([1], 'int32'))
other = paddle.to_tensor(np.zeros((1, 0), 'float32'))
result = paddle.linalg.lu_solve(other, x, pivots, 'N')
print('actual:', result.numpy())
