# eigvals dies of an invalid memory access (NaN)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, np.nan]], 'float32'))
try:
    result = torch.linalg.eigvals(x)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
