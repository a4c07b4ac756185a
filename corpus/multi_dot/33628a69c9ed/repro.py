# multi_dot raises ValueError in backward (2+ tensors)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
tensors_0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
tensors_0.stop_gradient = False
tensors_1 = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.linalg.multi_dot([tensors_0, tensors_1])
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [tensors_0], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
