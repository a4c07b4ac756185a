# solve raises ValueError in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Input dimension size should be equal to 1, but received dimension size is 2.', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]], [[1.0]]]], 'float32'))
other = paddle.to_tensor(np.array([1.0], 'float32')).detach()
other.stop_gradient = False
result = paddle.linalg.solve(x, other, True)
upstream = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32'))
gradients = paddle.grad(result, [other], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
