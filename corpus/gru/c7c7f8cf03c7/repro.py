# gru dies of an invalid memory access (invalid call)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: x has three axes, and each layer has weights')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
hx = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = flow._C.gru(x, hx, [], False, 1, 0.0, True, False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
