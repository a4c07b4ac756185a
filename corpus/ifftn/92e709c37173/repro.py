# ifftn dies with SIGABRT (invalid call, repeated dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an exception: the axes must be distinct, and at least one')
print('actual, when found: the process ends with SIGABRT: what():  axis specified repeatedly', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
try:
    result = paddle.fft.ifftn(x, None, (0, 0), 'backward')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
