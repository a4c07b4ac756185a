# nll_loss dies of an invalid memory access (ignore_index, reduction=mean)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: -1.0')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32'))
target = paddle.to_tensor(np.array([0, 0, 0, 0, 0, 0, 1], 'int64'))
result = F.nll_loss(x, target, None, 1, 'mean')
print('actual:', result.numpy())
