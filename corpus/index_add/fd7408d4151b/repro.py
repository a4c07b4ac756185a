# index_add raises ValueError in backward (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
x = paddle.to_tensor(np.zeros((0, 1), 'float32'))
index = paddle.to_tensor(np.array([0], 'int64'))
source = paddle.to_tensor(np.zeros((0, 1), 'float32')).detach().requires_grad_()
result = paddle.index_add(x, index, 1, source, alpha=1)
upstream = paddle.to_tensor(np.zeros((0, 1), 'float32'))
gradients = paddle.grad(result, [source], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
