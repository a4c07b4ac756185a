# fractional_max_pool3d dies of an invalid memory access in backward (huge values, negative values, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[[[[-3.4028235e+38]]]]], 'float32')).detach()
x.stop_gradient = False
result = F.fractional_max_pool3d(x, (1, 1, 1), (1, 1, 1), 0.5, False)
upstream = paddle.to_tensor(np.array([[[[[1.0]]]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
