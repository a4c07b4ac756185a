# topk dies of an invalid memory access (invalid count, negative k)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: k must be between 0 and the length of the axis')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = flow.topk(x, -1, -1, True, True)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
