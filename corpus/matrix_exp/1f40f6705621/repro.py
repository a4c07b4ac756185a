# matrix_exp raises RuntimeError in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print("actual, when found: RuntimeError: (PermissionDenied) Tensor '' used in gradient computation has been modified by an inplace operation. Its version is 1 but the expected version is 0. Please fix your code to void calling an inplace operator after using the Tensor which will used in gradient computation.", flush=True)
x = paddle.to_tensor(np.array([[1.0, 10.0], [1.0, 1.0]], 'float32')).detach()
x.stop_gradient = False
result = paddle.linalg.matrix_exp(x)
upstream = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
