# max_unpool2d dies of an invalid memory access (invalid call, negative output_size)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the size is a stride or more from the default')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
indices = flow.tensor(np.array([[[[0]]]], 'int64'), device='cpu')
try:
    result = F.max_unpool2d(x, indices, (1, 1), None, (0, 0), (1, 1, 1, -1))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
