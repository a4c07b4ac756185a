# addmm dies of an invalid memory access in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
left = paddle.to_tensor(np.array([[1.0]], 'float32')).detach().requires_grad_()
right = paddle.to_tensor(np.array([[1.0]], 'float32'))
np.set_printoptions(floatmode='unique')
result = paddle.addmm(x, left, right, beta=1, alpha=1)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [left], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
