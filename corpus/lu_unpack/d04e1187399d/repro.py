# lu_unpack dies of an invalid memory access in backward (int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
pivots = paddle.to_tensor(np.array([1], 'int32'))
result = paddle.linalg.lu_unpack(x, pivots)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result[0], [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
