# cartesian_prod dies of an invalid memory access in backward (2+ tensors)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
tensors_0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
tensors_0.stop_gradient = False
tensors_1 = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.cartesian_prod([tensors_0, tensors_1])
upstream = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
gradients = paddle.grad(result, [tensors_0], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
