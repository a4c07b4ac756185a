# scatter dies of an invalid memory access (invalid shape, scalar src)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the index is larger than x along another axis')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
index = paddle.to_tensor(np.array([[0], [0], [0], [0], [0], [0], [0]], 'int64'))
try:
    result = paddle.put_along_axis(x, index, 1, 1, broadcast=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
