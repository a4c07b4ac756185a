# lu_solve dies of an invalid memory access (a strided view, int32 indices, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1.0, 1.0, 1.0, 1.0]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[[[[1.0]]], [[[1.0]]]], [[[[1.0]]], [[[1.0]]]]], 'float32'))
pivots = torch.from_numpy(np.array([1, 1, 1, 1], 'int32')).as_strided((2, 2, 1, 1), (2, 1, 4, 4), 0)
other = torch.from_numpy(np.array([[1.0]], 'float32'))
result = torch.linalg.lu_solve(x, pivots, other, left=True, adjoint=False)
print('actual:', result.numpy(force=True))
