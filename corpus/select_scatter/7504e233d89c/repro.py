# select_scatter dies of an invalid memory access (invalid axis, negative dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
src = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = paddle.select_scatter(x, src, -3, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
