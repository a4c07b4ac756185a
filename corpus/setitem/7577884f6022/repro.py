# setitem dies of an invalid memory access (a tensor in key, invalid index)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
key_0 = paddle.to_tensor(np.array([1073741824], 'int64'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = ((copy := x.clone()).__setitem__(np.s_[key_0,], value), copy)[1]
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
