# broadcast_tensors raises ValueError in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Expected at least 2 input tensors, but only received d1', flush=True)
tensors_0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
tensors_0.stop_gradient = False
result = paddle.broadcast_tensors([tensors_0])
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result[0], [tensors_0], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
