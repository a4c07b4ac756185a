# masked_select raises RuntimeError (out= the first input)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0, 1.0]')
print('actual, when found: RuntimeError: (PreconditionNotMet) The size of tensor x (-1) must match the size of tensor y (2) at non-singleton dimension 0.', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
mask = paddle.to_tensor(np.array([True, True], 'bool'))
out = x
paddle.masked_select(x, mask, out=out)
print('actual:', x.numpy())
