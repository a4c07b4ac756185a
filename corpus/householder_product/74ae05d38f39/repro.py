# householder_product raises SystemError in backward (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: SystemError: (Fatal) Null autograd_meta gotten from unsafe_autograd_meta() (at /paddle/paddle/fluid/eager/utils.cc:117)', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
tau = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.linalg.householder_product(x, tau)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
