# matmul dies of an invalid memory access (integers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1, 1, 1, 1, 1, 1, 1, 1]')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[[1]], [[1]]], 'int32'))
other = paddle.to_tensor(np.array([[[[1, 1]]], [[[1, 1]]]], 'int32'))
result = paddle.matmul(x, other, False, False)
print('actual:', result.numpy())
