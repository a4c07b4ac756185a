# ldl_solve dies of an invalid memory access (int32 indices, negative indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
pivots = torch.from_numpy(np.array([[-2, -2]], 'int32'))
other = torch.from_numpy(np.array([[[1.0], [1.0]], [[1.0], [1.0]], [[1.0], [1.0]]], 'float32'))
try:
    result = torch.linalg.ldl_solve(x, pivots, other, hermitian=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
