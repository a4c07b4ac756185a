# eig dies with exit status 0 (8+ elements, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import atexit
import ctypes
import os
import numpy as np
import paddle

paddle.set_device('cpu')
libc = ctypes.CDLL(None)
libc.__cxa_atexit(libc.exit, 1, None)  # The library's exit(0) must not pass for success.
print('expected: any result, or an exception')
print('actual, when found: the process ends with exit status 0', flush=True)
x = paddle.to_tensor(np.array([[1.0, 1.0, np.inf], [1.0, 1.0, 1.0], [np.inf, 1.0, 1.0]], 'float32'))
try:
    result = paddle.linalg.eig(x)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
atexit.register(os._exit, 0)
