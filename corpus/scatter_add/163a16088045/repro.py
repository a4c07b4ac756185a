# scatter_add raises RuntimeError in backward (one tensor passed twice)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: RuntimeError: (PreconditionNotMet) The number of elements of source tensor and destination tensor should be equal, but got the number of elements of source tensor is 1 and the number of elements of destination tensor is 2.', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32')).detach()
x.stop_gradient = False
index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.scatter_add(x, 0, index, x)
upstream = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
