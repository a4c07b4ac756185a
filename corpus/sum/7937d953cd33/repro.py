# sum raises NotImplementedError in backward (complex numbers, dtype, dtype: complex numbers, float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: NotImplementedError: (Unimplemented) Data type (complex64) is not supported when casting data type. (at /paddle/paddle/phi/api/lib/data_transform.cc:111)', flush=True)
x = paddle.to_tensor(np.array([1 + 0j], 'complex128')).detach()
x.stop_gradient = False
result = paddle.sum(x, None, keepdim=False, dtype='complex64')
upstream = paddle.to_tensor(np.array(1 + 1j, 'complex64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
