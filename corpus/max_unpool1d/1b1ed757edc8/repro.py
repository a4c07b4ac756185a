# max_unpool1d dies of an invalid memory access (invalid index, negative indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
indices = paddle.to_tensor(np.array([[[-1]]], 'int64'))
try:
    result = F.max_unpool1d(x, indices, (1,), None, (0,), output_size=None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
