# index_fill dies of an invalid memory access (invalid call)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the index must be int32 or int64')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
index = paddle.to_tensor(np.array([True, True, True, True], 'bool'))
value = paddle.to_tensor(np.array(1.0, 'float32'))
try:
    result = paddle.index_fill(x, index, 1, value)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
