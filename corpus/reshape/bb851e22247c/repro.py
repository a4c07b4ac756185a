# reshape raises RuntimeError (an empty tensor, as Tensor.view)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: (Unavailable) cannot reshape tensor of 0 elements into shape', flush=True)
x = paddle.to_tensor(np.zeros((0,), 'float32'))
result = x.view([0])
print('actual:', result.numpy())
