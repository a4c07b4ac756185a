# slice_scatter dies of an invalid memory access (negative dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [[1.0]]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
src = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = paddle.slice_scatter(x, src, [-1], [0], [1], [1])
print('actual:', result.numpy())
