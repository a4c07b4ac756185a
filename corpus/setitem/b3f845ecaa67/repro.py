# setitem dies of an invalid memory access (a mask in key, a slice in key, a step in key, a strided view, in-place, scalar value)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [[1.0, 1.0], [1.0, 1.0]]')
print('actual, when found: the process ends with SIGABRT', flush=True)
storage = paddle.to_tensor(np.array([1.0, 7.0, 1.0, 7.0, 1.0, 7.0, 1.0], 'float32'))
x = paddle.as_strided(storage, (2, 2), (4, 2), 0)
key_0 = paddle.to_tensor(np.array([False, True], 'bool'))
x[key_0, ::-1] = 1
print('actual:', x.numpy())
