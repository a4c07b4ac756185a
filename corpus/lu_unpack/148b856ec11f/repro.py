# lu_unpack dies of an invalid memory access (int32 indices, invalid call)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: each matrix must have its own pivots')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
pivots = torch.from_numpy(np.array([[1, 1], [1, 1]], 'int32'))
try:
    result = torch.lu_unpack(x, pivots)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
