# solve raises ValueError in backward (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Input dimension size should be equal to 3, but received dimension size is 2.', flush=True)
x = np.full((2, 2, 2, 2), 1.0, 'float32')
x.flat[[3, 4, 11, 15]] = [2.0, 2.0, 2.0, 2.0]
x = paddle.to_tensor(x)
other = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32')).detach().requires_grad_()
result = paddle.linalg.solve(x, other, True)
upstream = paddle.to_tensor(np.array([[[[1.0], [1.0]], [[1.0], [1.0]]], [[[1.0], [1.0]], [[1.0], [1.0]]]], 'float32'))
gradients = paddle.grad(result, [other], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
