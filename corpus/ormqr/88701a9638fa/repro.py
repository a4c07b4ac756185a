# ormqr raises ValueError in backward (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
tau = paddle.to_tensor(np.array([1.0], 'float32'))
other = paddle.to_tensor(np.zeros((1, 0), 'float32'))
result = paddle.linalg.ormqr(x, tau, other, True, False)
upstream = paddle.to_tensor(np.zeros((1, 0), 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
