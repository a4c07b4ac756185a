# as_strided dies of an invalid memory access (invalid count, negative size)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: a size is negative')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = paddle.as_strided(x.flatten().clone(), (0, -1), (0, 0), 0 * x.element_size())
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
