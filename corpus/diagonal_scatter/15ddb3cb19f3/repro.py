# diagonal_scatter dies of an invalid memory access (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an empty float32 tensor of shape (1, 1, 1, 0)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.zeros((1, 1, 1, 0), 'float32'))
src = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
result = paddle.diagonal_scatter(x, src, 0, 0, 1)
print('actual:', result.numpy())
