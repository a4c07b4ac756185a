# einsum dies with SIGFPE in backward (an empty tensor, y, y_labels)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x.stop_gradient = False
y = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.einsum('a,a', x, y)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
