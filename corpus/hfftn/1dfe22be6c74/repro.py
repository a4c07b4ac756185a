# hfftn dies with SIGABRT (complex numbers, invalid call, repeated dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an exception: the axes must be distinct, and at least one')
print('actual, when found: the process ends with SIGABRT: what():  axis specified repeatedly', flush=True)
x = paddle.to_tensor(np.array([[1 + 0j, 1 + 0j]], 'complex64'))
try:
    result = paddle.fft.hfftn(x, None, (1, 1), 'backward')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
