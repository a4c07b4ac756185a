# svdvals raises ValueError in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) In operator matmul, the [1] dimension of Input(X) must be equal to the [1] dimension of Input(Y). But receiving the [1]dimension of Input(X) is [2], and the [1] dimension of Input(Y) is [1].', flush=True)
x = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32')).detach().requires_grad_()
result = paddle.linalg.svdvals(x)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
